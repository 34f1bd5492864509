-- Streams of pushed triples.
CREATE EXTENSION starql;
SET timezone = 'UTC';
SET datestyle = 'ISO';
SET intervalstyle = 'postgres';
\pset null '-'
\set prefix '@prefix : <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> . '

SELECT starql_set_prefix('', 'http://example.org/');
SELECT starql_create_rdf_stream('Obs', iri => 'urn:obs');
\d obs
SELECT * FROM starql.streams;

-- Each term has one spelling, whatever the format, and keeps its lexical form.
SELECT starql_push('obs', :'prefix' || $$
    :t :p 5, 05, 5.0, "5"^^xsd:integer, "5", "5"^^xsd:string, 'a"b\\\n\u00e9\t'@EN-gb, "", "x"^^xsd:int .
    $$, '2020-01-01');
SELECT starql_push('OBS', '<urn:t> <urn:p> "nt" .', '2020-01-01', 'ntriples'),
       starql_push('urn:obs', '<urn:t> <urn:p> "nq" <urn:g> .', '2020-01-01'),
       starql_push('obs', 'BASE <urn:x/> <g> { <t> <p> "trig" }', '2020-01-01'),
       starql_push('obs', '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:">
                             <rdf:Description rdf:about="urn:t"><p>xml</p></rdf:Description>
                           </rdf:RDF>', '2020-01-01'),
       starql_push('obs', '# nothing');
SELECT arrival, subject, to_json(object) FROM obs ORDER BY arrival;
SELECT bindings FROM starql_run('SELECT ?o { :t :p ?o }', terms => true) ORDER BY bindings::text COLLATE "C";
SELECT constant, (SELECT count(*) FROM starql_run(format('SELECT ?s { ?s :p %s }', constant)))
FROM unnest(ARRAY['5', '005', '5.0', '5e0', '"5"', '""', $$'a"b\\\né\t'@en-GB$$]) constant;
SELECT count(*) FROM starql_run('SELECT ?o { :t :p ?o FILTER (?o = 5) }');
TRUNCATE obs;

-- A blank node belongs to its document.
SELECT starql_push('obs', '_:a <urn:p> "1" . _:a <urn:q> "2" .') FROM generate_series(1, 2);
SELECT count(*) FROM starql_run('SELECT ?a { ?a <urn:p> ?x . ?a <urn:q> ?y }');
TRUNCATE obs;

-- A document is refused whole.
SELECT starql_push('obs', E'<urn:a> <urn:p> 1 .\n<urn:a> <urn:p> .');
SELECT starql_push('obs', E'<urn:a> <urn:p> 1 .\n:a <urn:p> 2 .');
SELECT starql_push('obs', E'<urn:a> <urn:p> 1 .\n<a> <urn:p> 2 .');
\set VERBOSITY terse
SELECT starql_push('obs', '<urn:a> <urn:p> "1"^^<int> .');
SELECT starql_push('obs', '{"@id": "urn:a"}');
SELECT starql_push('obs', '', format => 'csv');
SELECT starql_push('obs', NULL);
SELECT starql_push('obs', '', NULL);
SELECT starql_push('obs', '', 'infinity');
SELECT starql_push('obs', '', '-infinity');
SELECT starql_push('nowhere', '');
CREATE TABLE readings (ts timestamptz, probe integer, celsius double precision);
SELECT starql_create_stream('readings');
SELECT starql_push('readings', '');
SELECT count(*) FROM obs;

-- Windows, reasoning, and joins with static facts and mapped rows
SELECT starql_load_ontology('o', :'prefix' || $$
    @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    :Alarm rdfs:subClassOf :Event . :by a owl:ObjectProperty ; rdfs:range :Sensor .
    :Sensor owl:disjointWith :Event . :value a owl:DatatypeProperty ; rdfs:range xsd:decimal . $$),
       starql_load_graph('g', :'prefix' || ':probe1 :in :hall . :probe2 :in :yard .'),
       starql_add_mapping('celsius', ':probe{probe} :celsius {celsius} .', 'SELECT * FROM readings');
INSERT INTO readings VALUES ('2024-03-01 00:00:10', 1, 20), ('2024-03-01 00:00:10', 3, 30);
SELECT starql_push('obs', :'prefix' || ':o1 a :Alarm ; :by :probe1 ; :value 10 .', '2024-03-01 00:00:10'),
       starql_push('obs', :'prefix' || ':o2 a :Event ; :by :probe2 ; :value 2.5 .', '2024-03-01 00:00:20'),
       starql_push('obs', :'prefix' || ':o3 :by :probe1, "nobody" ; :value 30 .', '2024-03-01 00:01:10');
\set tops 'SELECT { ?place MAX(?v) AS ?top } FROM STREAM obs [NOW - 1m, NOW] -> 1m WHERE { ?p :in ?place } HAVING EXISTS i IN seq ( GRAPH i { ?o :by ?p . ?o :value ?v } ) GROUP BY ?place'
SELECT * FROM starql_run(:'tops', '2024-03-01 00:01', '2024-03-01 00:03') ORDER BY time, bindings::text;
SELECT bindings FROM starql_run('SELECT ?e { ?e a :Event }') ORDER BY bindings::text;
SELECT bindings FROM starql_run('SELECT ?s { ?s a :Sensor }') ORDER BY bindings::text;
SELECT bindings FROM starql_run('SELECT ?o ?c { ?o :by ?p . ?p :celsius ?c }') ORDER BY bindings::text;
SELECT * FROM starql_export_rdf(inferred => true) line WHERE line LIKE '%/o1>%' OR line LIKE '%/Sensor>%';
SELECT count(*) FROM starql_check_consistency();
BEGIN;
SELECT starql_push('obs', :'prefix' || ':o4 a :Alarm ; :by :o4 ; :value "high" .', '2024-03-01 00:02');
SELECT * FROM starql_check_consistency() ORDER BY axiom;
ROLLBACK;

-- All patterns share one statement.
SELECT jsonb_array_elements_text(plan::jsonb -> 'sql') FROM starql_explain(:'tops', format => 'json') plan;

-- A cross product comes after the joins within its factors.
SELECT regexp_replace(line, '^[ \d.]*| of .* and \d+| -> .*', '', 'g') AS step FROM starql_explain($$
    SELECT ?a ?b FROM STREAM <urn:obs> [RANGE 1m STEP 1m] FROM <g>
    WHERE { { ?p :in :hall } { ?q :in :yard } { ?a :by ?p } { ?b :by ?q } } $$) line
WHERE line ~ '\d\. Join';

-- A count window goes by arrival.
SELECT * FROM starql_run($$
    SELECT ?s ?o FROM STREAM <urn:obs> [RANGE TRIPLES 1] WHERE { ?s ?p ?o FILTER (isLiteral(?o)) } $$);

-- The stream may hold any name, but hides no misspelling from a query that does not read it.
SELECT stream, message
FROM unnest(ARRAY['obs', 'readings']) stream, starql_validate(format(
    'SELECT { ?p } FROM STREAM %s [NOW - 1m, NOW] -> 1m HAVING EXISTS i IN seq ( GRAPH i { ?p :celsios ?c } )',
    stream));

-- A push leaves the session's caches alone.
SELECT count(*) FROM starql_run(:'tops');
SELECT mappings_analysed, plans_made FROM starql.session_cache \gset
SELECT starql_push('obs', '<urn:a> <urn:p> 1 .', '2024-03-01 00:00:30');
SELECT count(*) FROM starql_run(:'tops');
SELECT mappings_analysed - :mappings_analysed AS analysed, plans_made - :plans_made AS planned
FROM starql.session_cache;

-- Live. An object may be of any type.
SELECT starql_register(:'tops', 'tops');
SELECT starql_step('tops', '2024-03-01 00:01:01');
SELECT starql_push('obs', :'prefix' || ':o5 :by :probe2 ; :value 7 .', '2024-03-01 00:01:30');
SELECT starql_step('tops', '2024-03-01 00:02:01');
SELECT *, pg_typeof(place), pg_typeof(top) FROM tops ORDER BY 1, 2;
SELECT starql_drop('stream', 'obs');
SELECT starql_unregister('tops', drop_results => true);

-- Rows that were not pushed
CREATE FUNCTION read_back(subject text, predicate text, object text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM by_hand;
    INSERT INTO by_hand (subject, predicate, object) VALUES (subject, predicate, object);
    RETURN (SELECT line FROM starql_export_rdf() line WHERE line LIKE '%<urn:hand>%');
EXCEPTION WHEN data_exception THEN
    RETURN SQLERRM;
END $$;
SELECT starql_create_rdf_stream('by_hand');
SELECT read_back('<urn:hand>', '<urn:p>', object)
FROM unnest(ARRAY['"fine"@en', '', 'urn:o', '<o>', '"open', '"a"@EN', repeat('é', 60)]) object;
SELECT read_back('"s"', '<urn:hand>', '"o"'), read_back('<urn:hand>', '_:p', '"o"');

-- A table that was altered or dropped troubles only the queries that read it.
TRUNCATE by_hand;
ALTER TABLE by_hand ALTER object TYPE integer USING 0;
SELECT * FROM starql_run('SELECT * { ?s <urn:p> ?o }');
DROP TABLE by_hand;
SELECT * FROM starql_run(replace(:'tops', 'obs', 'by_hand'));
SELECT starql_push('by_hand', '');
SELECT count(*) FROM starql_run(:'tops');
SELECT starql_create_rdf_stream('by_hand'), starql_drop('stream', 'by_hand');

-- A mapping may read the table as text.
SELECT starql_add_mapping('spelling', '<urn:log> :spelling {object} .', 'SELECT object FROM obs');
SELECT bindings FROM starql_run('SELECT ?v ?text { :o2 :value ?v . <urn:log> :spelling ?text FILTER (?text = "<http://example.org/Alarm>") }');
SELECT starql_drop('mappings', 'spelling');

-- Defining and dropping lose no rows.
CREATE SCHEMA other;
SET search_path = other, public;
SELECT starql_create_rdf_stream('obs', lateness => '1s') = 'public.obs'::regclass AS same_table;
RESET search_path;
SELECT name, iri, lateness FROM starql.streams WHERE holds_rdf;
SELECT starql_drop('stream', 'obs');
SELECT starql_push('obs', '');
SELECT starql_create_rdf_stream('obs');
SELECT count(*) FROM obs;

-- Names
SELECT starql_create_rdf_stream(name), starql_push(name, '<urn:a> <urn:p> 1 .')
FROM unnest(ARRAY['http://example.org/s', 'a"; b''c {}', repeat('é', 40) || '1', repeat('é', 40) || '2']) name;
SELECT starql_create_rdf_stream('readings');
SELECT starql_create_rdf_stream('');
SELECT starql_create_rdf_stream('s', iri => 'relative');
SELECT starql_create_rdf_stream('s', idle_timeout => '0');
SELECT starql_create_rdf_stream('s', 'urn:s'), starql_create_rdf_stream('t', 'urn:s');
SET search_path = starql, public;
SELECT public.starql_create_rdf_stream('s');
RESET search_path;
SELECT to_regclass('s');

-- Pushing takes INSERT and nothing else. Triggers and row security apply.
CREATE ROLE regress_owner;
CREATE ROLE regress_pusher;
GRANT CREATE ON SCHEMA public TO regress_owner;
SET ROLE regress_owner;
SELECT starql_create_rdf_stream('guarded');
RESET ROLE;
GRANT EXECUTE ON FUNCTION starql_create_rdf_stream TO regress_owner;
SET ROLE regress_owner;
SELECT starql_create_rdf_stream('by_hand');
SELECT starql_create_rdf_stream('guarded');
CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE NOTICE '% pushed % rows under %', current_user, (SELECT count(*) FROM pushed), current_schema;
    RETURN NULL;
END $$;
CREATE TRIGGER announce AFTER INSERT ON guarded REFERENCING NEW TABLE AS pushed EXECUTE FUNCTION announce();
ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON guarded USING (subject = '<urn:mine>');
SET ROLE regress_pusher;
SELECT starql_push('guarded', '<urn:mine> <urn:p> 1, 2 .');
SET ROLE regress_owner;
GRANT INSERT ON guarded TO regress_pusher;
SELECT starql_push('guarded', '<urn:secret> <urn:p> 0 .', '2024-03-01');
SET ROLE regress_pusher;
SELECT starql_push('guarded', '<urn:mine> <urn:p> 1, 2 .', '2024-03-01');
SELECT starql_push('guarded', '<urn:mine> <urn:p> 3 . <urn:yours> <urn:p> 4 .', '2024-03-01');
\set values 'SELECT { ?v } FROM STREAM guarded [NOW - 1m, NOW] -> 1m HAVING EXISTS i IN seq ( GRAPH i { ?s <urn:p> ?v } )'
SELECT bindings FROM starql_run(:'values');
RESET ROLE;
GRANT SELECT ON guarded TO regress_pusher;
SET ROLE regress_pusher;
SELECT bindings FROM starql_run(:'values') ORDER BY 1;
RESET ROLE;
DROP OWNED BY regress_owner, regress_pusher;
DROP ROLE regress_owner, regress_pusher;

DROP EXTENSION starql;
SELECT count(*) FROM obs;
