-- Running queries: the forms of the result, periods, errors, explain and the memory budget.
CREATE EXTENSION starql;
SET timezone = 'UTC';
SET datestyle = 'ISO';
\pset null '-'

CREATE TABLE readings (ts timestamptz, probe integer, celsius float8);
INSERT INTO readings VALUES
    ('2024-03-01 00:00Z', 1, 10), ('2024-03-01 00:00Z', 2, 30),
    ('2024-03-01 00:01Z', 1, 12), ('2024-03-01 00:01Z', 2, 29),
    ('2024-03-01 00:02Z', 1, 11), ('2024-03-01 00:02Z', 2, 'NaN'),
    ('2024-03-01 00:04Z', 1, 15), (NULL, 1, 99), ('infinity', 1, 99);
SELECT starql_create_stream('readings'), starql_set_prefix('', 'urn:plant:');
SELECT starql_add_mapping('temperature', ':probe{probe} :celsius {celsius} .',
                          'SELECT probe, celsius FROM readings');

\set top '$$ SELECT { ?probe MAX(?deg) AS ?top COUNT(?deg) AS ?n } FROM STREAM readings [NOW - 1m, NOW] -> 1m HAVING EXISTS i IN seq ( GRAPH i { ?probe :celsius ?deg } ) GROUP BY ?probe $$'
\set rising '$$ SELECT { ?probe } FROM STREAM readings [NOW - 1m, NOW] -> 1m HAVING FORALL i < j IN seq ?a, ?b ( IF GRAPH i { ?probe :celsius ?a } AND GRAPH j { ?probe :celsius ?b } THEN ?a < ?b ) $$'

SELECT * FROM starql_run(:top) ORDER BY time, bindings->'probe';
SELECT * FROM starql_run(:rising) ORDER BY time, bindings->'probe';
SELECT * FROM starql_run(:top, '2024-03-01 00:04Z', terms => true);

-- A period replaces the bounds of the data, and never moves the pulses.
SELECT * FROM starql_run(:top, '2024-03-01 00:03:30Z', '2024-03-01 01:00Z');
SELECT count(*) FROM starql_run(:top, '-infinity', 'infinity');
SELECT count(*) FROM starql_run(:top, '2024-03-01 00:02Z', '2024-03-01 00:02Z');
SELECT count(*) FROM starql_run(:top, 'infinity', '-infinity');

-- Row types
CREATE TYPE peak AS (top numeric(4, 1), "time" timestamptz, "PROBE" text, unrelated boolean);
SELECT * FROM starql_run_as(NULL::peak, :top, until => '2024-03-01 00:01Z') ORDER BY 3;
CREATE TYPE misfit AS (probe integer);
SELECT * FROM starql_run_as(NULL::misfit, :top, '2024-03-01 00:04Z');
CREATE TYPE stranger AS (other text);
SELECT * FROM starql_run_as(NULL::stranger, :top);
SELECT * FROM starql_run_as(NULL::integer, :top);

-- No setting of the session changes an answer.
CREATE TABLE expected AS SELECT * FROM starql_run(:top);
BEGIN;
SET LOCAL timezone = 'Asia/Kathmandu';
SET LOCAL datestyle = 'German';
SET LOCAL extra_float_digits = -10;
SET LOCAL starql.enable_incremental = off;
(TABLE expected EXCEPT ALL SELECT * FROM starql_run(:top))
UNION ALL (SELECT * FROM starql_run(:top) EXCEPT ALL TABLE expected);
SHOW timezone;
COMMIT;

-- A run leaves no cursor behind, even if it fails.
BEGIN;
SELECT count(*) FROM starql_run(:top);
SAVEPOINT before;
SELECT * FROM starql_run_as(NULL::misfit, :top, '2024-03-01 00:04Z');
ROLLBACK TO before;
SELECT count(*) AS cursors FROM pg_cursors;
COMMIT;

-- Functions behind a mapping find their tables as they did when it was defined.
CREATE TABLE allowed AS SELECT 1 AS id;
CREATE FUNCTION is_allowed(integer) RETURNS boolean LANGUAGE sql STABLE AS 'SELECT $1 IN (TABLE allowed)';
BEGIN;
SELECT starql_add_mapping('temperature', ':probe{probe} :celsius {celsius} .',
                          'SELECT probe, celsius FROM readings WHERE is_allowed(probe)');
SET LOCAL search_path = '';
SELECT DISTINCT bindings->>'probe' FROM public.starql_run(:top);
ROLLBACK;

-- The instants of states that no variable names.
SELECT time FROM starql_run('SELECT ?p FROM readings [NOW - 2m, NOW] -> 1m
    HAVING GRAPH max { ?p :celsius 1.1E1 } AND TIME(max) - TIME(min) = 120');

-- Errors
SELECT * FROM starql_run('SELECT { ?probe }
FROM STREAM readings [NOW - 1m NOW] -> 1m');
\echo :LAST_ERROR_SQLSTATE
SELECT * FROM starql_run('SELECT ?x FROM readings [NOW - 1m, NOW] -> 1m HAVING ?x > 3');
\echo :LAST_ERROR_SQLSTATE
SELECT * FROM starql_run('SELECT ?x FROM nowhere [NOW - 1m, NOW] -> 1m WHERE { ?x a :Probe }');
\echo :LAST_ERROR_SQLSTATE
SELECT * FROM starql_run('unregistered');
\echo :LAST_ERROR_SQLSTATE
SELECT * FROM starql_run('SELECT ?x FROM readings [NOW - 1m, NOW] -> 1m HAVING ' || repeat('(', 5000));
\echo :LAST_ERROR_SQLSTATE
SELECT * FROM starql_run(NULL);
SELECT * FROM starql_run('SELECT ?x FROM readings [NOW - 1m, NOW] -> 1m WHERE { ?x :celcius ?y }');

-- Explain
SELECT * FROM starql_explain(:rising);
CREATE INDEX ON readings (ts);
SELECT plan->'sql' AS sql, plan->'notes' AS notes, plan->'rows' AS rows,
       plan->'workers_launched' AS workers, (plan->'peak_state_bytes')::bigint > 0 AS has_state
FROM starql_explain(:top, run => true, format => 'json') AS line, LATERAL (SELECT line::jsonb) AS parsed (plan);
SELECT * FROM starql_explain(:top, format => 'xml');

-- A query that is quadratic by nature says so, and stays within the budget.
INSERT INTO readings
SELECT timestamptz '2024-03-02Z' + n * interval '1 second', 1, n FROM generate_series(1, 3000) AS n;
\set pairs '$$ SELECT { ?a ?b } FROM STREAM readings [NOW - 1h, NOW] -> 1m HAVING EXISTS i < j IN seq ( GRAPH i { ?probe :celsius ?a } AND GRAPH j { ?probe :celsius ?b } ) $$'
SELECT * FROM starql_explain(:pairs) AS line WHERE line ~ 'Chain|quadratic';
SET starql.max_state_memory = '1MB';
\set VERBOSITY terse
SELECT count(*) FROM starql_run(:pairs);
\echo :LAST_ERROR_SQLSTATE
SET starql.max_state_memory = '64kB';
SELECT count(*) FROM starql_run(:rising, '2024-03-02Z');
\set VERBOSITY sqlstate
SET starql.max_state_memory = '32kB';

DROP EXTENSION starql;
