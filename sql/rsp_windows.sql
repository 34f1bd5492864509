-- The windows of RSP-QL, C-SPARQL and CQELS over real tables: their statements, workers and steps.
CREATE EXTENSION starql;
SET timezone = 'UTC';
SET datestyle = 'ISO';
\pset null '-'

CREATE FUNCTION t(seconds float8) RETURNS timestamptz RETURN to_timestamp(seconds);
CREATE TABLE readings (ts timestamptz NOT NULL, seq integer, kind text, n integer);
INSERT INTO readings VALUES (t(1), 1, 'a', 1), (t(2), 3, 'a', 2), (t(2), 2, 'a', 3), (t(5), 4, 'b', 4),
                            (t(9), 5, 'unmapped', 0), (t(13), 6, 'a', 5);
SELECT starql_create_stream('readings', order_column => 'seq', track_changes => true),
       starql_set_prefix('', 'urn:x:'),
       starql_add_mapping('a', ':k :a {n} .', $$SELECT n FROM readings WHERE kind = 'a'$$),
       starql_add_mapping('b', ':k :b {n} .', $$SELECT n FROM readings WHERE kind = 'b'$$);

-- A row at each pulse, with the digits of the values of :a in the window.
CREATE FUNCTION query(extent text, stream text = 'readings', emission text = 'RSTREAM') RETURNS text
RETURN format('REGISTER %s <q> AS SELECT (GROUP_CONCAT(?v; SEPARATOR = "") AS ?digits)
               FROM NAMED WINDOW <w> ON %s [%s] WHERE { WINDOW <w> { ?k :a ?v } }', emission, stream, extent);
CREATE FUNCTION pulses(query text, since float8 = NULL, until float8 = NULL) RETURNS text
RETURN (SELECT string_agg(extract(epoch FROM time)::float8 || ':' || (bindings->>'digits'), ' ')
        FROM starql_run(query, t(since), t(until)));
-- The pulses, if the reference evaluator and workers agree.
CREATE FUNCTION agreed(query text, since float8 = NULL, until float8 = NULL) RETURNS text
LANGUAGE plpgsql SET starql.min_parallel_rows = 0 SET starql.enable_incremental = on SET starql.max_parallel_workers = 0 AS $$
DECLARE
    serial text = pulses(query, since, until);
BEGIN
    SET LOCAL starql.max_parallel_workers = 2;
    ASSERT pulses(query, since, until) IS NOT DISTINCT FROM serial, 'workers differ';
    SET LOCAL starql.enable_incremental = off;
    ASSERT pulses(query, since, until) IS NOT DISTINCT FROM serial, 'the reference differs';
    RETURN serial;
END $$;

-- Content is any triple of the stream. A count window also counts the row that yields none.
SELECT extent, agreed(query(extent)) FROM unnest(ARRAY[
    'RANGE PT4S', 'RANGE 5s STEP 2s', 'RANGE 5s START "1970-01-01T00:00:02Z"',
    'RANGE 4s REPORT NON_EMPTY_CONTENT', 'RANGE 2s REPORT ON_WINDOW_CLOSE ON_CONTENT_CHANGE',
    'RANGE 5s STEP 4s REPORT PERIODIC', 'RANGE 4s REPORT ON_CONTENT_CHANGE',
    'RANGE 4s REPORT ON_CONTENT_CHANGE TICK BATCH_DRIVEN', 'RANGE 4s REPORT ON_CONTENT_CHANGE TICK TUPLE_DRIVEN',
    'TRIPLES 2', 'ELEMENTS 3 STEP 1', 'ELEMENTS 1 TICK BATCH_DRIVEN', 'NOW', 'ALL']) AS extent;

-- Adjacent runs concatenate, however long ago the last report was.
SELECT extent, agreed(q, 0, 20) AS whole, agreed(q, 0, 12) AS before, agreed(q, 12, 20) AS after
FROM unnest(ARRAY['RANGE 2s REPORT NON_EMPTY_CONTENT', 'TRIPLES 2', 'NOW']) AS extent,
     query(extent, emission => 'DSTREAM') AS q;

-- Without an order column, the order within a time depends on the rows and not on their places.
CREATE TABLE ticks (n integer, at float8, note json);
INSERT INTO ticks VALUES (3, 1, '{}'), (1, 1.0000001, NULL), (2, 1, '[]'), (4, 2, NULL);
SELECT starql_create_stream('ticks', time_column => 'at'),
       starql_add_mapping('tick', ':k :a {n} .', 'SELECT n FROM ticks');
SELECT agreed(query('ELEMENTS 1', 'ticks'));
UPDATE ticks SET n = n WHERE n < 3;
SELECT agreed(query('ELEMENTS 1', 'ticks'));

-- An RDF stream's elements are its triples, in the order of their pushing.
SELECT starql_create_rdf_stream('pushed');
SELECT starql_push('pushed', '<urn:x:k> <urn:x:a> 3, 1 ; <urn:x:b> 9 ; <urn:x:a> 2 .', t(1)),
       starql_push('pushed', '<urn:x:k> <urn:x:a> 7 .', t(1)),
       starql_push('pushed', '<urn:x:k> <urn:x:a> 8 .', t(4));
SELECT extent, agreed(query(extent, 'pushed'))
FROM unnest(ARRAY['TRIPLES 2', 'RANGE 1s REPORT NON_EMPTY_CONTENT']) AS extent;

-- A mapping that hides the rows, or retimes them, cannot be counted.
BEGIN;
SELECT starql_add_mapping('tick', ':k :a {n} .', 'SELECT n, at + 1 AS later FROM ticks', time_column => 'later');
SELECT agreed(query('RANGE 1s REPORT NON_EMPTY_CONTENT', 'ticks'));
SELECT * FROM starql_run(query('TRIPLES 2', 'ticks'));
ROLLBACK;

-- Explain
SET starql.min_parallel_rows = 0;
SELECT line FROM unnest(ARRAY['RANGE 5s STEP 2s START "1970-01-01T00:00:02Z" REPORT NON_EMPTY_CONTENT',
                              'RANGE 4s REPORT ON_CONTENT_CHANGE TICK TUPLE_DRIVEN', 'TRIPLES 2', 'ALL']) AS extent,
                 starql_explain(query(extent)) AS line
WHERE line ~ '^(Query|  From|Serial|Parallel)';
\pset format unaligned
SELECT line FROM starql_explain(query('TRIPLES 2')) AS line WHERE line ~ '^  SELECT';
\pset format aligned
RESET starql.min_parallel_rows;

-- Steps, a late row, which shifts all later batches, and a refresh
SELECT starql_register(query('TRIPLES 2'), 'batches'),
       starql_register(query('RANGE 2s REPORT NON_EMPTY_CONTENT', emission => 'DSTREAM'), 'gone');
CREATE VIEW results AS
SELECT name, string_agg(extract(epoch FROM time)::float8 || ':' || digits, ' ' ORDER BY time, digits)
FROM (SELECT 'batches' AS name, * FROM batches UNION ALL SELECT 'gone', * FROM gone) AS rows GROUP BY name ORDER BY name;
SELECT until, starql_step('batches', t(until)) AS batches, starql_step('gone', t(until)) AS gone
FROM unnest(ARRAY[2, 3, 7, 20]) AS until;
TABLE results;
INSERT INTO readings VALUES (t(4), 7, 'a', 6);
SELECT starql_step('batches', t(20)) AS batches, starql_step('gone', t(20)) AS gone;
TABLE results;
SELECT pulses('batches') AS batches, pulses('gone') AS gone;
DELETE FROM gone;
SELECT starql_refresh('gone', t(10), t(20));
TABLE gone;

-- A silence costs nothing while NOW() has no row to be evaluated on, and so neither do the open ends of a cascade.
SELECT starql_push('pushed', '<urn:x:k> <urn:x:a> 9 .', t(1e11)),
       starql_register('CONSTRUCT { ?k :at ?now } FROM STREAM pushed [RANGE 2s STEP 1s]
                        WHERE { ?k :a ?v  FILTER (?v > 7)  BIND (NOW() AS ?now) }', 'stamped');
SELECT time, bindings->>'object' AS now FROM starql_run('stamped');
SELECT since, until, pulses('SELECT (STR(SECONDS(?now)) AS ?digits) FROM STREAM stamped [TRIPLES 2] { ?k :at ?now }',
                            since, until)
FROM (VALUES (NULL, 1e10), (1e10, NULL), (1e12, NULL)) AS periods (since, until);

-- Static rows meet the clock in a silence too.
SELECT starql_load_graph('plan', '<urn:x:k> <urn:x:due> 30 .');
SELECT agreed('SELECT (STR(?due) AS ?digits) FROM STREAM pushed [RANGE 1s]
               { ?k :due ?due  FILTER (SECONDS(NOW()) = ?due)  FILTER NOT EXISTS { ?k :a ?v } }', 0, 100);

-- The search for the first row of a source ends at `until`, even if that query must look at every pulse.
SELECT starql_register('CONSTRUCT { ?k :overdue ?due } FROM STREAM pushed [RANGE 1s]
                        WHERE { ?k :due ?due  FILTER (SECONDS(NOW()) = 2 * ?due) }', 'never');
SELECT agreed('SELECT (STR(COUNT(*)) AS ?digits) FROM STREAM never [RANGE 5s] { ?k :overdue ?due }', until => 100);

-- A window that opens after the last fact does not prolong the run.
SELECT agreed('SELECT (STR(COUNT(*)) AS ?digits) FROM STREAM ticks [RANGE 2s]
               FROM STREAM ticks [RANGE 9s STEP 1s START "1970-01-01T00:00:03Z"] { ?k :a ?v }') AS beside_another,
       agreed(query('ALL SLIDE 1s START "1970-01-01T00:00:03Z"', 'ticks')) AS alone;
