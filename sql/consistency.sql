-- starql_check_consistency, and the reasoning about datatypes that it shares with queries.
CREATE EXTENSION starql;
SET timezone = 'UTC';
SET datestyle = 'ISO';
\pset null '-'
\pset format unaligned
\set VERBOSITY terse

CREATE FUNCTION short(text) RETURNS text LANGUAGE sql
RETURN regexp_replace($1, 'http://[^#]*#', '', 'g');
CREATE FUNCTION violations(since timestamptz = NULL, until timestamptz = NULL)
RETURNS TABLE(at time, axiom text, witness text) LANGUAGE sql AS $$
    SELECT time::time, short(axiom), short(witness::text) FROM starql_check_consistency(since, until)
    ORDER BY time NULLS FIRST, axiom COLLATE "C", witness::text COLLATE "C" $$;
CREATE FUNCTION turtle(text) RETURNS text LANGUAGE sql RETURN '
    @prefix : <http://example.org/plant#> .
    @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .' || $1;
SELECT starql_set_prefix('', 'http://example.org/plant#');

-- An empty model is consistent.
SELECT * FROM violations();

-- Static facts, each kind of axiom
SELECT starql_load_ontology('plant', turtle($$
    :Pump owl:disjointWith :Valve .
    :flow rdfs:domain :Pump .
    :feeds a owl:AsymmetricProperty; owl:propertyDisjointWith :drains .
    :near a owl:IrreflexiveProperty .
    :touches rdfs:subPropertyOf :near .
    :count rdfs:range xsd:nonNegativeInteger .
    :starts rdfs:subPropertyOf :count .
    :low a owl:DatatypeProperty; owl:propertyDisjointWith :high .
    :Hybrid rdfs:subClassOf [owl:onProperty :part; owl:someValuesFrom :Valve] .
    :part rdfs:range :Pump .
    :Named rdfs:subClassOf [owl:onProperty :count; owl:someValuesFrom xsd:string] .
    :twin owl:differentFrom :twin . $$));
SELECT starql_load_graph('facts', turtle($$
    :a a :Valve; :flow 1; :feeds :b; :drains :b; :touches :a .
    :b :feeds :a; :starts 5, 5.0, -1, "5", 5.0e0, "five"^^xsd:integer, "5"@en, :a .
    :c :low 1, 2; :high "01"^^xsd:int, 2.0e0 .
    :d a :Hybrid, :Named .
    [] a owl:Nothing; owl:bottomObjectProperty :a . $$));
SELECT at, axiom, regexp_replace(witness, '_:[^"]*', '_:') AS witness FROM violations();
SELECT starql_drop('graph', 'facts');

-- Ontologies that no individual can satisfy
SELECT starql_load_ontology('plant', turtle(':near a owl:ReflexiveProperty, owl:IrreflexiveProperty .'));
SELECT * FROM violations();
SELECT starql_load_graph('facts', turtle(':a a :Pump .'));
SELECT * FROM violations();
SELECT starql_drop('graph', 'facts');

-- Streams: facts conflict with static ones and with those of their own instant, in any stream.
CREATE TABLE devices (id integer PRIMARY KEY, kind text);
CREATE TABLE modes (ts timestamptz, device integer, mode text);
CREATE TABLE flows (ts timestamptz, device integer, flow numeric, starts text);
INSERT INTO devices VALUES (1, 'Pump'), (2, 'Valve'), (3, 'Valve');
INSERT INTO modes VALUES
    ('2024-03-01 08:00', 1, 'On'), ('2024-03-01 08:01', 1, 'Off'),
    ('2024-03-01 08:02', 1, 'On'), ('2024-03-01 08:02', 1, 'Off'), ('2024-03-01 08:02', 1, 'Off'),
    ('2024-03-01 08:02:00.000001', 1, 'On'), ('2024-03-01 08:02:00.000001', 1, 'Off'),
    ('2024-03-01 08:03', 1, 'Off');
INSERT INTO flows VALUES
    ('2024-03-01 08:00', 1, 7, '1'), ('2024-03-01 08:03', 1, 7, '2'), ('2024-03-01 08:04', 2, 7, '3'),
    ('2024-03-01 08:05', 3, 7, '4'), ('2024-03-01 08:06', 1, 7.5, 'many');
SELECT starql_create_stream('modes'), starql_create_stream('flows');
SELECT starql_add_mapping('kinds', ':device{id} a :{kind} .', 'SELECT * FROM devices'),
       starql_add_mapping('modes', ':device{device} a :{mode} .', 'SELECT * FROM modes'),
       starql_add_mapping('flows', ':device{device} :flow {flow} ; :starts {starts}^^xsd:int .',
                          'SELECT * FROM flows');
SELECT starql_load_ontology('plant', turtle($$
    :Pump owl:disjointWith :Valve .
    :On owl:disjointWith :Off .
    :flow rdfs:domain :Pump, :On; rdfs:range xsd:integer .
    :starts rdfs:range xsd:integer .
    :device3 a :Pump . $$));
SELECT * FROM violations();
SELECT * FROM violations('2024-03-01 08:02:00.000001', '2024-03-01 08:04');
SELECT * FROM violations(until => '2000-01-01');
SELECT time::time FROM starql_check_consistency();
SET starql.enable_incremental = off;
SELECT count(*) FROM violations();
RESET starql.enable_incremental;

-- It needs no grant, and reads with the caller's rights.
CREATE ROLE regress_auditor;
SET ROLE regress_auditor;
SELECT count(*) FROM violations();
RESET ROLE;
GRANT SELECT ON devices, modes, flows TO regress_auditor;
ALTER TABLE flows ENABLE ROW LEVEL SECURITY;
SET ROLE regress_auditor;
SELECT * FROM violations();
RESET ROLE;
DROP OWNED BY regress_auditor;
DROP ROLE regress_auditor;

-- A restriction to a datatype, decided by the mapping or by each value
DELETE FROM flows WHERE starts = 'many';
INSERT INTO flows VALUES ('2024-03-01 08:06', 4, 7.5, '-1');
SELECT starql_load_ontology('plant', turtle($$
    :Count a rdfs:Datatype; owl:equivalentClass xsd:nonNegativeInteger .
    [owl:onProperty :flow; owl:someValuesFrom :Count] rdfs:subClassOf :Whole .
    [owl:onProperty :flow; owl:someValuesFrom owl:real] rdfs:subClassOf :Measured .
    [owl:onProperty :flow; owl:someValuesFrom xsd:double] rdfs:subClassOf :Rough .
    :other a owl:Thing .
    :spare a [owl:onProperty :flow; owl:someValuesFrom xsd:unsignedByte] . $$));
SELECT short(bindings->>'class') AS class, string_agg(short(bindings->>'x'), ' ' ORDER BY bindings->>'x')
FROM starql_run('SELECT ?x ?class { ?x a ?class }') GROUP BY 1 ORDER BY 1;
SELECT time::time, short(bindings->>'x') FROM starql_run($$
    SELECT { ?x } FROM STREAM flows [NOW - 0s, NOW] -> 1m
    HAVING EXISTS i IN seq ( GRAPH i { ?x a :Whole , :Valve } ) $$);
SELECT short(quad) FROM starql_export_rdf(inferred => true) AS quad WHERE quad ~ '#(Whole|Rough)>' ORDER BY 1;
SELECT short(iri), kind, short(datatype), mappings FROM starql.vocabulary ORDER BY 1;
SELECT starql_drop('mappings', name) FROM unnest('{kinds,modes,flows}'::text[]) AS name;

-- Each state has the violations that its facts would have if they were static. With 30 classes the
-- pairs are checked together, and with 4 one by one.
CREATE TABLE facts (ts timestamptz, subject integer, property text, object integer);
CREATE TABLE fixed (LIKE facts);
CREATE TABLE chosen (ts timestamptz);
SELECT starql_create_stream('facts');
CREATE FUNCTION map(name text, source text) RETURNS void LANGUAGE sql AS $$
    SELECT starql_add_mapping(name || ' types', ':i{subject} a :C{object} .',
                              source || ' AND property = ''type''');
    SELECT starql_add_mapping(name, ':i{subject} :p{property} :i{object} .',
                              source || ' AND property <> ''type''') $$;
CREATE FUNCTION compare(classes integer, OUT states bigint, OUT differences bigint)
LANGUAGE plpgsql AS $$
DECLARE
    instant timestamptz;
BEGIN
    PERFORM starql_load_ontology('plant', turtle(format(
        '[] a owl:AllDisjointClasses; owl:members (%s) .
         :p0 a owl:AsymmetricProperty; rdfs:range :C1; owl:propertyDisjointWith :p1 .
         :p1 a owl:IrreflexiveProperty .
         :C3 rdfs:subClassOf [owl:onProperty :p0; owl:someValuesFrom :C2] .',
        (SELECT string_agg(':C' || i, ' ') FROM generate_series(1, classes) AS i))));
    PERFORM map('varying', 'SELECT * FROM facts WHERE true');
    CREATE TEMP TABLE streamed AS SELECT * FROM starql_check_consistency();
    PERFORM map('varying', 'SELECT * FROM copied WHERE ts IN (TABLE chosen)');
    TRUNCATE chosen;
    CREATE TEMP TABLE expected AS SELECT * FROM starql_check_consistency();
    FOR instant IN SELECT DISTINCT ts FROM facts LOOP
        TRUNCATE chosen;
        INSERT INTO chosen VALUES (instant);
        INSERT INTO expected
        SELECT instant, axiom, witness FROM starql_check_consistency()
        EXCEPT ALL SELECT instant, axiom, witness FROM expected WHERE time IS NULL;
    END LOOP;
    states := (SELECT count(DISTINCT time) FROM expected);
    differences := (SELECT count(*) FROM ((TABLE streamed EXCEPT ALL TABLE expected)
                                          UNION ALL (TABLE expected EXCEPT ALL TABLE streamed)) AS d);
    DROP TABLE streamed, expected;
END $$;
CREATE FUNCTION pick(seed text, bound integer) RETURNS integer LANGUAGE sql
RETURN get_byte(decode(md5(seed), 'hex'), 0) % bound;
INSERT INTO facts
SELECT timestamptz '2024-03-01' + pick('t' || i, 20) * interval '1 microsecond', pick('s' || i, 6),
       (ARRAY['type', '0', '1'])[1 + pick('p' || i, 3)], pick('o' || i, 6)
FROM generate_series(1, 90) AS i;
WITH moved AS (DELETE FROM facts WHERE ts < '2024-03-01 00:00:00.000002' RETURNING *)
INSERT INTO fixed TABLE moved;
CREATE TABLE copied AS TABLE facts;
SELECT map('fixed', 'SELECT * FROM fixed WHERE true');
SELECT * FROM compare(4);
SELECT * FROM compare(30);
