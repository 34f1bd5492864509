-- Wrong definitions: each has its code and its message, and leaves the model as it was.
CREATE EXTENSION starql;
\pset format unaligned
\pset tuples_only on

CREATE TABLE readings (ts timestamptz, probe integer, celsius double precision, note json);
CREATE TABLE shifts (starts timestamp, ends timestamp);
CREATE TABLE ticks (n bigint, seq integer);
CREATE TABLE labels (label text);
CREATE VIEW recent AS SELECT * FROM readings;
CREATE SEQUENCE counter;
SELECT starql_set_prefix('', 'http://example.org/plant#'),
       starql_create_stream('readings', iri => 'http://example.org/readings'),
       starql_add_mapping('m', ':probe{probe} :celsius {celsius} .', 'SELECT * FROM readings'),
       starql_load_ontology('o', '<urn:a> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:b> .'),
       starql_load_graph('g', '<urn:a> <urn:b> <urn:c> .');

CREATE VIEW model AS
SELECT string_agg(table_to_xml(t, true, true, '')::text, '') AS content
FROM pg_extension, unnest(extconfig) AS t WHERE extname = 'starql';
CREATE TABLE model_before AS TABLE model;

CREATE FUNCTION outcome(call text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE 'SELECT ' || call;
    RETURN 'accepted';
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;

-- NULL arguments
SELECT outcome($$ starql_set_prefix(NULL, 'urn:a') $$);
SELECT outcome($$ starql_set_prefix('a', NULL) $$);
SELECT outcome($$ starql_load_ontology(NULL, '') $$);
SELECT outcome($$ starql_load_ontology('o', NULL) $$);
SELECT outcome($$ starql_load_graph('g', NULL::bytea) $$);
SELECT outcome($$ starql_load_mappings('m', '', NULL) $$);
SELECT outcome($$ starql_add_mapping('m', NULL, 'SELECT 1') $$);
SELECT outcome($$ starql_add_mapping('m', ':a :b :c .', 'SELECT 1', static => NULL) $$);
SELECT outcome($$ starql_add_mapping('m', ':a :b :c .', 'SELECT 1', unique_key => '{NULL}') $$);
SELECT outcome($$ starql_create_stream('readings', lateness => NULL) $$);
SELECT outcome($$ starql_drop(NULL, 'm') $$);
SELECT outcome($$ starql_register(NULL) $$);
SELECT outcome($$ starql_unregister('q', NULL) $$);

-- Prefixes
SELECT outcome($$ starql_set_prefix('a b', 'urn:a') $$);
SELECT outcome($$ starql_set_prefix('', '<http://example.org/>') $$);

-- Documents
SELECT outcome($$ starql_load_ontology('', '') $$);
SELECT outcome($$ starql_load_ontology('o', E'<urn:a> <urn:b> <urn:c> .\n<urn:a> <urn:b> .') $$)
       ~ '^42601 .*line 2, column 17';
SELECT outcome($$ starql_load_ontology('o', '', 'pdf') $$);
SELECT outcome($$ starql_load_graph('g', '', base => 'relative') $$);
SELECT outcome($$ starql_load_graph('g', '\x0a0aff'::bytea) $$) ~ '^42601 .*line 3';
SELECT outcome($$ starql_load_mappings('m', '', 'r2rml') $$);
SELECT outcome($$ starql_load_mappings('m', '@prefix rr: <http://www.w3.org/ns/r2rml#> .') $$);
SELECT outcome($$ starql_load_mappings('m', '', 'pdf') $$);

-- The second mapping is wrong, so the first is not stored either.
SELECT outcome($$ starql_load_mappings('m', '[MappingDeclaration] @collection [[
mappingId  good
target     <urn:a{probe}> a <urn:B> .
source     SELECT probe FROM readings

mappingId  bad
target     <urn:a{probe}> a <urn:C> .
source     SELECT probe FROM nowhere
]]') $$);

-- Mappings
SELECT outcome($$ starql_add_mapping('m', 'nope:a :b :c .', 'SELECT 1') $$);
SELECT outcome($$ starql_add_mapping('m', ':a :b {absent} .', 'SELECT probe FROM readings') $$);
SELECT outcome($$ starql_add_mapping('m', ':a :b :c .', 'DELETE FROM readings') $$);
SELECT outcome($$ starql_add_mapping('m', ':a :b :c .', 'SELECT 1; SELECT 2') $$);
SELECT outcome($$ starql_add_mapping('m', ':a :b :c .', 'SELECT ts FROM readings', 'absent') $$);
SELECT outcome($$ starql_add_mapping('m', ':a :b :c .', 'SELECT ts FROM readings', 'ts', NULL, true) $$);

-- Streams
SELECT outcome($$ starql_create_stream('nowhere') $$);
SELECT outcome($$ starql_create_stream('s', 0) $$);
SELECT outcome($$ starql_create_stream('counter') $$);
SELECT outcome($$ starql_create_stream('shifts') $$);
SELECT outcome($$ starql_create_stream('ticks') $$);
SELECT outcome($$ starql_create_stream('labels') $$);
SELECT outcome($$ starql_create_stream('labels', time_column => 'label') $$);
SELECT outcome($$ starql_create_stream('readings', time_column => 'absent') $$);
SELECT outcome($$ starql_create_stream('readings', time_zone => 'Mars/Olympus') $$);
SELECT outcome($$ starql_create_stream('readings', time_unit => '0') $$);
SELECT outcome($$ starql_create_stream('readings', time_unit => '1 month') $$);
SELECT outcome($$ starql_create_stream('readings', order_column => 'note') $$);
SELECT outcome($$ starql_create_stream('readings', iri => 'no iri') $$);
SELECT outcome($$ starql_create_stream('readings', lateness => '-1 s') $$);
SELECT outcome($$ starql_create_stream('readings', idle_timeout => '2000000000 days') $$);
SELECT outcome($$ starql_create_stream('recent', track_changes => true) $$);
SELECT outcome($$ starql_create_stream('second', 'readings') $$);
SELECT outcome($$ starql_create_stream('recent', iri => 'http://example.org/readings') $$);

-- Dropping
SELECT outcome($$ starql_drop('table', 'readings') $$);
SELECT outcome(format('starql_drop(%L, %L)', kind, 'absent'))
FROM unnest('{prefix,ontology,mappings,graph,stream}'::text[]) AS kind;
SELECT outcome($$ starql_unregister('absent') $$);

-- Dialects and parameters
SELECT outcome($$ starql_register('', dialect => 'cobol') $$);
SELECT outcome(format('starql_register(%L, params => %L)', '', params))
FROM unnest(ARRAY['[1]', '{"x": null}', '{"x": [1]}', '{"x": {}}', '{"x": {"value": "a"}}',
                  '{"x": {"type": "uri", "value": "a b"}}', '{"x": 1, "?x": 2}',
                  '{"x": {"type": "literal", "value": "a", "xml:lang": "en", "datatype": "urn:t"}}'])
     AS params;

SELECT (TABLE model) = (TABLE model_before) AS unchanged;

-- Neither a failed nor a successful call leaves its settings or its role behind.
BEGIN;
SET LOCAL timezone = 'Asia/Tokyo';
SELECT outcome($$ starql_create_stream('shifts') $$) <> outcome($$ starql_create_stream('recent') $$);
SELECT current_setting('timezone'), current_setting('search_path'), current_user = session_user;
COMMIT;
