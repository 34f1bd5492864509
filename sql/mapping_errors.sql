-- A faulty mapping is refused by id and line, and a faulty row names its mapping and value.
CREATE EXTENSION starql;
\pset format unaligned
\pset tuples_only on

CREATE TABLE readings (ts timestamptz, gone text, probe integer, celsius numeric, link text);
ALTER TABLE readings DROP COLUMN gone;
CREATE TABLE probes (id integer, "Name" text);
INSERT INTO readings VALUES ('2024-03-01Z', 1, 'NaN', 'urn:a b');
SELECT starql_set_prefix('', 'urn:');

\set head '[MappingDeclaration] @collection [[\nmappingId first one\ntarget <urn:{id}> <urn:p> {name} .\nsource '
SELECT starql_load_mappings('m', :'head' || E'SELECT * FROM nowhere\n]]');
SELECT starql_load_mappings('m', :'head' || E'SELECT * FROM probes\n]]');
SELECT starql_load_mappings('m', :'head' || E'SELECT id,\n name FROM probes JOIN readings ON id = probe\n]]');
SELECT starql_load_mappings('m', :'head' || E'SELECT 1; DROP TABLE probes\n]]');
SELECT starql_load_mappings('m', :'head' || E'DELETE FROM probes RETURNING *\n]]');
SELECT starql_load_mappings('m', :'head' || E'WITH d AS (DELETE FROM probes RETURNING *) TABLE d\n]]');
SELECT starql_add_mapping('m', ':p{probe} a :Probe .', 'SELECT probe FROM readings', unique_key => '{probe, celsius}');

-- A key may have the stream's time without selecting it, and counts only while there is the stream.
SELECT starql_add_mapping('keyed', ':p{probe} :link {link} ; :celsius {celsius} .',
                          'SELECT probe, link, celsius FROM readings', unique_key => '{ts, probe}');
SELECT starql_create_stream('readings');
SELECT starql_explain::jsonb->'sql' FROM starql_explain(
    'SELECT ?l ?c FROM readings [NOW, NOW] -> 1m HAVING EXISTS i IN seq ( GRAPH i { ?p :link ?l ; :celsius ?c } )',
    format => 'json');
SELECT starql_drop('stream', 'readings');
SELECT name, stream, error FROM starql.mappings;

SELECT starql_add_mapping('pages', ':p{probe} :page <{link}> .', 'SELECT * FROM readings'),
       starql_add_mapping('counts', ':p{probe} :count {link}^^xsd:integer .', 'SELECT * FROM readings');
SELECT * FROM starql_run('SELECT * { ?p :celsius ?v }');
SELECT * FROM starql_run('SELECT * { ?p :page ?v }');
SELECT * FROM starql_run('SELECT * { ?p :count ?v }');
SELECT starql_add_mapping('pages', '<{link}> a :Page .', $$SELECT 'http://example.org/50%' AS link$$),
       starql_add_mapping('counts', ':p :code {code} ^^ xsd:NCName .', $$SELECT '7' AS code$$);
SELECT * FROM starql_run('SELECT * { ?p a :Page }');
SELECT * FROM starql_run('SELECT * { ?p :code ?v }');
SELECT starql_load_mappings('m', '@prefix : <urn:x:> . :a :b :c .');

DROP EXTENSION starql;
