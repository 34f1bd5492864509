-- starql_export_rdf, and the terms that SQL values become.
CREATE EXTENSION starql;
\pset format unaligned
\pset tuples_only on
SELECT count(*) FROM starql_export_rdf();

CREATE TABLE readings (ts timestamptz, probe integer, label text, graph text);
INSERT INTO readings VALUES ('2024-03-01Z', 1, E'a "b"\n\\', 'urn:g'), ('2024-03-02Z', 1, E'a "b"\n\\', 'urn:g'),
    ('2024-03-02Z', 2, '', NULL), ('2024-03-02Z', 3, '_', 'http://www.w3.org/ns/r2rml#defaultGraph');
SELECT starql_create_stream('readings'), starql_set_prefix('', 'urn:');
SELECT starql_add_mapping('labels', '_:{label} :label {label} . GRAPH <{graph}> { :p{probe} :feeds :boiler . }',
                          'SELECT * FROM readings'),
       starql_add_mapping('again', ':p3 :feeds :boiler .', 'SELECT 1'),
       starql_load_graph('g', '<urn:p3> <urn:feeds> <urn:boiler> ; <urn:size> 5 .');
SELECT starql_load_ontology('o', $$
    @prefix : <urn:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    :feeds a owl:ObjectProperty ; owl:inverseOf :fedBy ; rdfs:domain :Pump .
    :Pump rdfs:subClassOf :Device, owl:Thing,
        [ a owl:Restriction ; owl:onProperty :hasMotor ; owl:someValuesFrom :Motor ] .
    :hasMotor a owl:ObjectProperty ; rdfs:domain :Driven .
    :spare a :Device . $$);
SELECT starql_export_rdf();
SELECT starql_export_rdf(inferred => true) COLLATE "C" EXCEPT SELECT starql_export_rdf() ORDER BY 1;

-- An export loads as a graph, which merges the named ones.
SELECT starql_load_graph('copy', string_agg(quad, E'\n')) FROM starql_export_rdf() AS quad;
SELECT starql_drop('graph', 'copy');

\set VERBOSITY terse
SELECT starql_load_graph('g', '<a> <urn:b> <urn:c> .');
SELECT starql_export_rdf();
SELECT starql_drop('graph', 'g'), starql_drop('ontology', 'o'), starql_drop('mappings', 'again');

-- It needs no grant of its own, and reads with the caller's.
CREATE ROLE regress_starql_exporter;
SET ROLE regress_starql_exporter;
SELECT starql_export_rdf();
RESET ROLE;
GRANT SELECT ON readings TO regress_starql_exporter;
ALTER TABLE readings ENABLE ROW LEVEL SECURITY;
CREATE POLICY second ON readings USING (probe = 2);
SET ROLE regress_starql_exporter;
SELECT starql_export_rdf();
RESET ROLE;
DROP TABLE readings;
DROP ROLE regress_starql_exporter;
SELECT starql_export_rdf();

-- Far more than fits into memory.
SELECT starql_add_mapping('labels', ':p{n} :label {label} .',
                          $$SELECT n % 20000 AS n, md5((n % 20000)::text) AS label FROM generate_series(1, 50000) n$$);
SET work_mem = '64kB';
SET starql.max_state_memory = '256kB';
SELECT count(*), count(DISTINCT quad) FROM starql_export_rdf() AS quad;
RESET ALL;

CREATE FUNCTION exported(value text, object text = '{v}, <urn:{v}>') RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM starql_add_mapping('labels', format(':s :p %s .', object), format('SELECT %s AS v', value));
    RETURN string_agg(replace(substr(quad, 17), 'http://www.w3.org/2001/XMLSchema#', ''), ' ')
    FROM starql_export_rdf() AS quad;
EXCEPTION WHEN data_exception THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;

SET timezone = 'Europe/Berlin';
SET datestyle = 'German, DMY';
SET intervalstyle = 'sql_standard';
SET extra_float_digits = -5;
SET bytea_output = 'escape';
SELECT value, exported(value) FROM unnest(ARRAY[
    $$'Pump 7/B 50% Lübeck'::varchar$$, $$'ab'::char(4)$$, '(-5)::int2', '(-9223372036854775808)::int8',
    '12.50', '100.00', '-0.000', '1e30', '70.22::real', '30::float8', '1e20::float8', '0.1::float8 + 0.2',
    $$'-0'::float8$$, $$'Infinity'::real$$, $$'NaN'::float8$$, 'false',
    $$date '2020-01-02'$$, $$date '0044-03-15 BC'$$, $$date '0001-01-01 BC'$$, $$date '12020-01-02'$$,
    $$time '03:04'$$, $$time '24:00'$$, $$timetz '03:04+02'$$, $$timetz '24:00-03:30'$$,
    $$timestamp '2020-01-02 03:04:05.120'$$, $$timestamptz '2020-01-02 03:04:05+01'$$,
    $$timestamptz '1800-01-01 00:53:28+00:53:28'$$, $$interval '-14 months -1.5 seconds'$$, $$interval '0'$$,
    $$'\x89ab'::bytea$$, $$'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid$$, $$'{"a": 1}'::json$$,
    $$ARRAY[timestamptz '2020-01-02 03:04Z']$$, $$ROW(0.1::float8 + 0.2, interval '1 day', '\x00'::bytea)$$,
    $$'NaN'::numeric$$, $$date 'infinity'$$, $$timestamptz '-infinity'$$, $$interval '1 month -1 day'$$]) AS value;
SELECT exported($$'not an IRI'::text$$, '<{v}>');
SELECT exported('300', '{v}^^xsd:byte');
SELECT exported('1.5', '{v}^^xsd:integer');

DROP FUNCTION exported;
DROP EXTENSION starql;
