-- starql_translate. The conformance suites and the property tests cover the language; tests/spark
-- runs what is written for Spark.
CREATE EXTENSION starql;
\set ECHO none
\o /dev/null
\i tests/translation.sql
-- A server that was built without ICU gets the nearest collation, which has no capitals for ß.
SELECT 'CREATE COLLATION pg_catalog."und-x-icu" (locale = ''C.utf8'')',
       $$UPDATE probes SET name = replace(name, 'ß', 'ü')$$
WHERE to_regcollation('"und-x-icu"') IS NULL \gexec
\o
\set ECHO all
SET jit = off;

-- Each query has the rows and the column types of its result table.
CREATE FUNCTION rounded(row_ jsonb) RETURNS text RETURN (
    SELECT string_agg(CASE WHEN jsonb_typeof(value) = 'number' THEN round(value::numeric, 6)::text
                           ELSE value::text END, ' ' ORDER BY key)
    FROM jsonb_each(row_));
CREATE FUNCTION columns_of(relation regclass) RETURNS text RETURN (
    SELECT string_agg(format('%s %s %s', attname, atttypid::regtype, attcollation), ', ' ORDER BY attnum)
    FROM pg_attribute WHERE attrelid = relation AND attnum > 0);
CREATE SCHEMA translated;
SELECT format('CREATE VIEW translated.%I AS %s', name, starql_translate(name, 'postgresql')) AS views,
       format('INSERT INTO results.%1$I SELECT * FROM results.%1$I_run()', name) AS results
FROM starql.queries ORDER BY name
\set ECHO none
\gexec
\set ECHO all

-- They need no extension, and none of these settings.
CREATE TABLE names AS SELECT name FROM starql.queries;
BEGIN;
SET LOCAL client_min_messages = warning;
DROP EXTENSION starql CASCADE;
SET LOCAL TimeZone = 'Asia/Kathmandu';
SET LOCAL DateStyle = 'German';
CREATE FUNCTION compare(name text, OUT rows bigint, OUT differences bigint) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('WITH ours AS (SELECT rounded(to_jsonb(r.*)) FROM translated.%1$I r),
                         engine AS (SELECT rounded(to_jsonb(r.*)) FROM results.%1$I r)
                    SELECT (SELECT count(*) FROM ours), count(*)
                    FROM ((TABLE ours EXCEPT ALL TABLE engine) UNION ALL (TABLE engine EXCEPT ALL TABLE ours)) AS d',
                   name) INTO rows, differences;
END $$;
SELECT name, c.*, columns_of(('translated.' || name)::regclass) = columns_of(('results.' || name)::regclass) AS same_columns
FROM names, compare(name) AS c ORDER BY name;
ROLLBACK;

-- Parameters and a period are compiled in, and rows come in time order.
\set query 'SELECT { ?p ?v } FROM STREAM odd [NOW - 1m, NOW] -> 1m HAVING EXISTS i IN seq ( GRAPH i { ?p :celsius ?v } AND ?v > ?least )'
SELECT starql_translate(:'query', 'PostgreSQL', '2024-03-01 08:02Z', '2024-03-01 08:06Z', '{"least": 4}') AS plain \gset
:plain;
SELECT * FROM starql_run(:'query', '2024-03-01 08:02Z', '2024-03-01 08:06Z', '{"least": 4}');

-- The settings of the engine have no say.
SET starql.enable_incremental = off;
SELECT starql_translate(:'query', 'postgresql', '2024-03-01 08:02Z', '2024-03-01 08:06Z', '{"least": 4}') = :'plain' AS same;
RESET starql.enable_incremental;

-- Only the general form copies a reading for each of its windows, and no form joins on a range.
SELECT name, plain LIKE '%starql\_window\_%' AS copies, plain LIKE '%starql\_blocks\_%' AS in_blocks
FROM names, starql_translate(name, 'postgresql') AS plain
WHERE name IN ('totals_of_doubles', 'statistics', 'falls', 'fails_to_rise', 'changes', 'drops', 'peaks') ORDER BY name;

-- Decimal quotients have the digits of the engine's.
SELECT starql_register(pg_temp.sliding(
    '?v STR(?v / 7) AS ?a STR(?v / 3 / 2) AS ?b STR(1 / 3 / (?v / 100)) AS ?c STR(100000000000000000001 / ?v) AS ?d',
    'EXISTS i IN seq ( GRAPH i { ?p :level ?v } )'), 'quotients');
SELECT starql_translate('quotients', 'postgresql') AS plain \gset
SELECT DISTINCT v, a, b, c, d FROM (:plain) AS q ORDER BY 1;
SELECT count(*) AS differences FROM (SELECT * FROM (:plain) AS q EXCEPT SELECT * FROM quotients_run()) AS d;

-- Computed columns share one WITH query.
SELECT starql_translate(pg_temp.sliding(string_agg(format('(?v + %1$s) AS ?c%1$s', n), ' '),
                                        'EXISTS i IN seq ( GRAPH i { ?p :level ?v } )'), 'postgresql') AS plain
FROM generate_series(1, 600) AS n \gset
SELECT regexp_count(:'plain', 'starql_extend_\d+ AS') AS queries, max(c600) FROM (:plain) AS q;

-- Without data there is no pulse, unless the caller asks for some.
\set silent 'SELECT { ?p } FROM STREAM ticks [NOW - 1m, NOW] -> 1m WHERE { ?p a :Chosen } HAVING NOT EXISTS i IN seq ?s, ?v ( GRAPH i { ?s :amount ?v } )'
DELETE FROM ticks;
SELECT starql_translate(:'silent', 'postgresql', since => '1970-01-01Z') AS plain \gset
:plain;
SELECT starql_translate(:'silent', 'postgresql', '1970-01-01Z', '1970-01-01 00:02Z') AS plain \gset
SELECT * FROM (:plain) AS q ORDER BY 1, 2;

-- Refusals.
\set VERBOSITY default
\set SHOW_CONTEXT never
SELECT starql_translate('falls', 'oracle');
SELECT starql_translate('falls', NULL);
SELECT starql_translate('missing', 'spark');
SELECT starql_translate('SELECT { ?p } FROM STREAM odd [NOW - 1m, NOW] -> 1m HAVING ?p > 3', 'spark');
SELECT starql_translate('SELECT ?p WHERE { ?p a :Chosen }', 'postgresql');
SELECT starql_translate('#stream tick/1 = ticks(amount). seen(X) :- [2] diamond tick(X).', 'postgresql');
SELECT starql_translate(pg_temp.once('?p', '?p :name ?v FILTER REGEX(?v, "^k")'), 'postgresql');
\echo :LAST_ERROR_SQLSTATE
SELECT starql_translate(pg_temp.once('STR(?v) AS ?text', '?p :rating ?v'), 'postgresql');
SELECT starql_translate(pg_temp.once('xsd:integer(?v) AS ?whole', '?p :name ?v'), 'postgresql');
SELECT starql_translate(pg_temp.once('?v AS ?Time', '?p :name ?v'), 'postgresql');
SELECT starql_translate(pg_temp.once(repeat('ROUND(', 30) || '?v' || repeat(')', 30) || ' AS ?r', '?p :price ?v'), 'postgresql');
\echo :LAST_ERROR_SQLSTATE

SELECT starql_add_mapping('ages', ':p{id} :age {age} .', $$SELECT id, checked - built AS age FROM probes$$);
SELECT starql_translate(pg_temp.once('?v', '?p :age ?v'), 'postgresql');

-- PostgreSQL takes any source. For Spark, the refusal names the one among those of a statement.
CREATE FUNCTION twice(integer) RETURNS integer IMMUTABLE RETURN 2 * $1;
CREATE FUNCTION refusal(source text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    query text = pg_temp.once('?p ?name ?v', '?p :name ?name ; :special ?v');
BEGIN
    PERFORM starql_add_mapping('special', ':p{id} :special {v} .', source);
    EXECUTE starql_translate(query, 'postgresql');
    PERFORM starql_translate(query, 'spark');
    RETURN 'none';
EXCEPTION WHEN feature_not_supported THEN
    RETURN SQLERRM;
END $$;
SELECT refusal(source) FROM (VALUES
    ('SELECT id, twice(id) AS v FROM probes'),
    ('SELECT id, initcap(name) AS v FROM probes'),
    ('SELECT id, 1 AS v FROM probes WHERE name ~ ''^k'''),
    ('SELECT id, 1 AS v FROM probes WHERE mood < ''wild'''),
    ('SELECT id, to_jsonb(name) ->> 0 AS v FROM probes'),
    ('SELECT id, rank() OVER (ORDER BY id) AS v FROM probes'),
    ('SELECT DISTINCT ON (parent) id, 1 AS v FROM probes'),
    ('SELECT id, v FROM probes, generate_series(1, 2) AS v'),
    ('SELECT id, 1 AS v FROM ONLY probes'),
    ('SELECT id, 1 AS v FROM probes WHERE built < ''infinity'''),
    ('SELECT id, built AS v FROM probes UNION SELECT 1, timestamptz ''2024-01-01Z'''),
    ('SELECT id, 1 AS v FROM probes WHERE name COLLATE "und-x-icu" < ''k'''),
    ('SELECT to_jsonb(id) AS unused, id, inet ''10.0.0.1'' + id AS v FROM probes'),
    ('SELECT id, id AS v FROM probes')) AS sources (source);
SELECT starql_add_mapping('special', ':p{id} :special {v} .', 'SELECT id, twice(id) AS v FROM probes');
SELECT starql_translate(pg_temp.once('?v', '?p :special ?v'), 'spark');
-- A mapping that the query does not use is no obstacle.
SELECT starql_translate(pg_temp.once('?v', '?p :name ?v'), 'spark') LIKE '%`probes`%' AS translated;

SELECT starql_create_rdf_stream('pushed');
SELECT starql_translate('SELECT { ?v } FROM STREAM pushed [NOW - 1m, NOW] -> 1m
                         HAVING EXISTS i IN seq ( GRAPH i { ?p :celsius ?v } )', 'postgresql');
