-- Which temperature sensors rose steadily for 20 minutes? Run it with psql from this directory.

\pset footer off
SET TimeZone = 'UTC';
\i tables.sql

\echo
\echo 'A plant keeps its sensors and an hour of their readings in two ordinary tables.'
\echo
SELECT tag, kind, machine, count(*) AS readings, min(value), max(value)
FROM sensors JOIN readings ON sensor = tag
GROUP BY tag ORDER BY tag;

CREATE EXTENSION starql;
\set ontology `cat ontology.ttl`
\set mappings `cat mappings.obda`
SELECT starql_create_stream('readings') \gset
SELECT starql_load_ontology('plant', :'ontology') \gset
SELECT starql_load_mappings('plant', :'mappings') AS mapping_count \gset

\echo 'No column says "temperature sensor". An ontology does:'
\echo
\echo :ontology
\echo
\echo :mapping_count 'mappings tie its terms to the tables, and a STARQL query asks, every 10 minutes,'
\echo 'which temperature sensors rose steadily for the last 20:'
\echo
\set query `cat rising.starql`
\echo :query
\echo
SELECT starql_register(:'query') \gset

\set ECHO queries
SELECT * FROM rising_run(since => '2024-03-01 08:20+00') ORDER BY time, sensor;
\set ECHO none

\echo 'TC1 stops rising at 08:30, TC2 counts once its dip at 08:15 has left the window, and RT3 turns'
\echo 'at 08:40. PG5 rises throughout, but measures pressure.'
