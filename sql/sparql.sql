-- SPARQL without a window: bags and sets, blank nodes, filters, registration and errors.
CREATE EXTENSION starql;
\pset null '-'
\set VERBOSITY terse

CREATE TABLE pumps (id integer, name text, power numeric);
INSERT INTO pumps VALUES (1, 'feed', 1.5), (1, 'feed', 1.5), (2, 'drain', 7), (3, 'drain', NULL);
CREATE TABLE readings (ts timestamptz, pump integer, flow float8);
INSERT INTO readings VALUES ('2024-03-01Z', 1, 5), ('2024-03-02Z', 1, 5), (NULL, 2, 8);
SELECT starql_create_stream('readings'), starql_set_prefix('', 'urn:plant:');
SELECT starql_add_mapping('pumps', ':pump{id} a :Pump ; :name {name} ; :power {power} .', 'TABLE pumps'),
       starql_add_mapping('again', ':pump{id} :name {name} .', 'SELECT * FROM pumps WHERE id < 3'),
       starql_add_mapping('flow', ':pump{pump} :flow {flow} .', 'TABLE readings');
SELECT starql_load_ontology('plant', $$
    @prefix : <urn:plant:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    :Pump rdfs:subClassOf :Device, [ owl:onProperty :motor ; owl:someValuesFrom :Motor ] . $$);
SELECT starql_load_graph('motors', '<urn:plant:pump1> <urn:plant:motor> <urn:plant:m1>, <urn:plant:m2> .');

-- The rows of both engines, which must agree.
CREATE FUNCTION answer(query text, params jsonb = '{}') RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    answers text[];
    incremental text;
BEGIN
    FOREACH incremental IN ARRAY '{off,on}'::text[] LOOP
        PERFORM set_config('starql.enable_incremental', incremental, true);
        answers := answers || (
            SELECT coalesce(string_agg(replace(bindings::text, 'urn:plant:', ''), ' '
                                       ORDER BY bindings::text COLLATE "C"), 'none')
            FROM starql_run(query, params => params));
    END LOOP;
    ASSERT answers[1] = answers[2], answers::text;
    RETURN answers[1];
END $$;

\pset format unaligned
\pset fieldsep '\n    '
\pset tuples_only on
SELECT query, answer(query) FROM unnest(ARRAY[
    -- Each triple counts once, however many rows and mappings give it, and whatever its time.
    'SELECT ?name { ?p :name ?name }',
    'SELECT DISTINCT ?name { ?p :name ?name }',
    'SELECT REDUCED ?name { ?p :name ?name }',
    'SELECT * { ?p :flow ?flow }',
    'SELECT ?p { ?p a :Device ; :name "drain" . }',
    'SELECT ?a ?b { ?a :name ?n . ?n ^:name ?b FILTER (?a != ?b) }',
    'SELECT ?property { :pump3 ?property ?value }',
    -- Named matches of a blank node count; a promised one counts where there is no other.
    'SELECT ?p { ?p :motor [] }',
    'SELECT ?p { ?p :motor _:m. _:m a :Motor }',
    'SELECT ?p { ?p :motor ?m }',
    'SELECT DISTINCT ?p { ?p :motor ?m }',
    'SELECT DISTINCT ?p { ?p :motor ?m FILTER BOUND(?m) }',
    'SELECT ?n { [ :name ?n ; :power [] ] }',
    'ASK { [] a :Motor }',
    'ASK { ?m a :Motor }',
    -- An error in a filter rejects the row, even under negation, and in a column leaves it unbound.
    'SELECT ?p { ?p :name ?n FILTER (!(?n > 3)) }',
    'SELECT ?p { ?p :name ?n FILTER (?n > 3 || ?n = "feed") }',
    'SELECT ?p { FILTER (?w IN (7, 9)) ?p :power ?w FILTER (?w NOT IN ()) }',
    'SELECT ?p { ?p :power ?w FILTER (!BOUND(?other) && -?w < -2 * +1) }',
    'SELECT ?other (?w / (?w - 7) AS ?x) (ABS(?x) > 0 AS ?y) { ?p :power ?w }',
    'BASE <urn:plant:> PREFIX p: <urn:plant:p> select $p where { ?p p:ower 1.5 }',
    'SELECT * {}',
    'SELECT * { FILTER (false) }']) query;
SELECT answer('SELECT * { ?p :name ?n }', '{"n": "feed"}');
\pset fieldsep ' | '

-- There is no time, so a period has no effect.
SELECT time, bindings FROM starql_run('ASK { ?p :flow 5.0E0 }', '2030-01-01', '2030-01-02', dialect => 'sparql');

SELECT starql_register('SELECT ?p ?power { ?p :power ?power }', 'powers');
SELECT *, pg_typeof(power) FROM powers_run() ORDER BY p;
SELECT starql_start('powers');
SELECT starql_run('SELECT { ?p } FROM STREAM powers [NOW, NOW] -> 1m WHERE { ?p a :Pump }');

SELECT sqlstate, line, col, message FROM unnest(ARRAY[
    'SELECT ?p { ?p :name }',
    E'SELECT ?p {\n ?p :name ?n ?q :name ?n }',
    'SELECT ?p { ?p :name ?n FILTER (?n = ) }',
    'SELECT ?p { ?p e:name ?n }',
    'SELECT ?p { ?p :nmae ?n }',
    'SELECT (1 AS ?p) { ?p :name ?n }',
    'SELECT ?p { ?p :name ?n FILTER sameTerm(?n) }',
    'SELECT ?p { SERVICE <urn:elsewhere> { ?p a :Pump } }',
    'SELECT ?p { ?p :name ?n BIND (1 AS ?n) }',
    'SELECT ?p (COUNT(*) AS ?c) { ?p :name ?n } GROUP BY ?n',
    'SELECT * { ?p :name ?n } GROUP BY ?n',
    'SELECT ?p { ?p :name ?n FILTER (COUNT(?n) > 1) }',
    'SELECT (SUM(COUNT(?n)) AS ?c) { ?p :name ?n }',
    'SELECT ?n { _:p :name ?n OPTIONAL { _:p :power ?w } }',
    'SELECT * { VALUES (?a ?b) { (1) } }',
    'SELECT * { VALUES (?a ?a) { (1 1) } }',
    'SELECT * FROM <urn:nowhere> { ?p :name ?n }',
    'SELECT * { WINDOW <w> { ?p :name ?n } }',
    'CONSTRUCT WHERE { ?p :name ?n FILTER (?n = "feed") }',
    'INSERT DATA { :a :b :c }',
    'SELECT (MAX(?f) AS ?top) FROM STREAM readings [NOW, NOW] -> 1m',
    'ASK { FILTER ' || repeat('(', 200) || '1' || repeat(')', 200) || ' }',
    'ASK { ?p :name ' || repeat('[ :name ', 200) || '1' || repeat(']', 200) || ' }']) query,
    starql_validate(query);
SELECT message FROM starql_validate('SELECT ?p WHERE { ?p a :Pump }', dialect => 'starql');
SELECT message FROM starql_validate('ASK { ?p a :Pump }', '{"q": 1}');
