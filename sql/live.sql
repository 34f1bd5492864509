-- Live queries in one session, cycle by cycle. Workers and other sessions are in tests/.
CREATE EXTENSION starql;
SET timezone = 'UTC';
SET datestyle = 'ISO';
SET intervalstyle = 'postgres';
SET starql.fixed_clock = '2024-03-01T00:10:00Z';
\pset null '-'

CREATE TABLE readings (ts timestamptz NOT NULL, probe integer, celsius double precision);
CREATE INDEX ON readings (ts);
CREATE TABLE limits (probe integer PRIMARY KEY, celsius double precision);
INSERT INTO limits VALUES (1, 50), (2, 50);
SELECT starql_create_stream('readings', lateness => '10s', idle_timeout => '5min'),
       starql_set_prefix('', 'http://example.org/plant#'),
       starql_add_mapping('temperature', ':probe{probe} :celsius {celsius} .',
                          'SELECT probe, celsius FROM readings'),
       starql_add_mapping('limits', ':probe{probe} :limit {celsius} .', 'SELECT * FROM limits');
SELECT starql_register($$
    CREATE STREAM hottest AS SELECT { ?probe MAX(?deg) AS ?top }
    FROM STREAM readings [NOW - 1m, NOW] -> 1m
    HAVING EXISTS i IN seq ( GRAPH i { ?probe :celsius ?deg } ) GROUP BY ?probe $$);

CREATE PROCEDURE feed(at text, probe integer, celsius float8) LANGUAGE sql
BEGIN ATOMIC INSERT INTO readings VALUES (('2024-03-01 ' || at)::timestamptz, probe, celsius); END;
CREATE VIEW status AS
SELECT name, state, watermark, lag, rows_in, rows_out, late_rows FROM starql.query_status ORDER BY 1;

-- Nothing to begin with
SELECT starql_step('hottest');
TABLE status;

-- A pulse is out once a row lies beyond it by more than the lateness.
CALL feed('00:00:00', 1, 20);
CALL feed('00:01:00', 1, 21);
CALL feed('00:01:10', 1, 22);
SELECT starql_step('hottest');
TABLE hottest;
CALL feed('00:01:00', 1, 30);
CALL feed('00:01:10.000001', 2, 60);
SELECT starql_step('hottest');
SELECT starql_step('hottest') AS again;
TABLE hottest;
TABLE status;

-- A row from the future moves nothing.
INSERT INTO readings VALUES ('2099-01-01', 1, 99);
SELECT starql_step('hottest');
SELECT watermark FROM status;

-- After the idle timeout, the clock moves the watermark.
SET starql.fixed_clock = '2024-03-01T00:14:59Z';
SELECT starql_step('hottest');
SET starql.fixed_clock = '2024-03-01T00:15:00Z';
SELECT starql_step('hottest');
TABLE status;

-- An untracked row behind the watermark needs a refresh, which replaces just its range.
CALL feed('00:00:30', 2, 70);
SELECT starql_step('hottest');
SELECT starql_refresh('hottest', '2024-03-01 00:01', '2024-03-01 00:02');
SELECT * FROM hottest ORDER BY 1, 2;
SELECT * FROM hottest_run('2024-03-01', '2024-03-01 00:15') ORDER BY 1, 2;
DELETE FROM readings WHERE ts = '2099-01-01';

-- `until` takes the caller's word, is exclusive, and never goes back. A rollback undoes a step.
SELECT starql_register($$
    CREATE ISTREAM hot AS SELECT { ?probe } FROM STREAM readings [NOW - 30s, NOW] -> 1m
    WHERE { ?probe :limit ?limit }
    HAVING EXISTS i IN seq ( GRAPH i { ?probe :celsius ?deg } AND ?deg > ?limit ) $$);
CALL feed('00:20:00', 1, 60);
CALL feed('00:21:00', 1, 61);
CALL feed('00:23:00', 2, 45);
BEGIN;
SELECT starql_step('hot', '2024-03-01 00:30');
ROLLBACK;
SELECT starql_step('hot', '2024-03-01 00:20');
SELECT starql_step('hot', '2024-03-01 00:21');
SELECT starql_step('hot', '2024-03-01 00:05');

-- Static data and mappings count from the next cycle.
UPDATE limits SET celsius = 40 WHERE probe = 2;
SELECT starql_step('hot', '2024-03-01 00:24');
CALL feed('00:25:00', 1, 10);
SELECT starql_add_mapping('temperature', ':probe{probe} :celsius {f} .',
                          'SELECT probe, celsius * 10 AS f FROM readings');
SELECT starql_step('hot', '2024-03-01 00:26');
SELECT * FROM hot ORDER BY 1, 2;

-- Options, and retention behind the checkpoint
SELECT starql_alter_query('hot', poll_interval => '1s', retention => '4min', notify_channel => 'Alarms');
SELECT name, poll_interval, retention, notify_channel FROM starql.queries ORDER BY 1;
SELECT starql_step('hot', '2024-03-01 00:27');
SELECT * FROM hot ORDER BY 1, 2;
SELECT starql_alter_query('hot', retention => '0', notify_channel => '');
SELECT name, poll_interval, retention, notify_channel FROM starql.queries ORDER BY 1;

-- A start takes effect at commit, and goes on from the checkpoint.
BEGIN;
SELECT starql_start('hot', since => '2020-01-01');
SELECT name, state FROM status;
ROLLBACK;
SELECT name, state FROM status;
SELECT starql_stop('hot'), starql_resume_all();

-- Tracked changes are counted and repaired, in a partition that is added later too.
CREATE TABLE flows (ts timestamp NOT NULL, litres integer) PARTITION BY RANGE (ts);
SELECT starql_create_stream('flows', time_zone => 'Europe/Berlin', track_changes => true),
       starql_add_mapping('flow', ':main :litres {litres} .', 'SELECT litres FROM flows');
CREATE TABLE flows_march PARTITION OF flows FOR VALUES FROM ('2024-03-01') TO ('2024-04-01');
SELECT starql_register($$
    CREATE STREAM total AS SELECT { SUM(?l) AS ?litres } FROM STREAM flows [NOW - 59s, NOW] -> 1m
    HAVING EXISTS i IN seq ( GRAPH i { :main :litres ?l } ) $$);
INSERT INTO flows SELECT '2024-03-01 01:00'::timestamp + n * interval '1min', n FROM generate_series(1, 4) n;
SELECT starql_step('total', '2024-03-01 00:05');
INSERT INTO flows_march VALUES ('2024-03-01 01:00:30', 100);
UPDATE flows SET ts = '2024-03-01 01:02:30' WHERE litres = 2;
BEGIN;
DELETE FROM flows WHERE litres = 4;
SAVEPOINT before;
DELETE FROM flows;
ROLLBACK TO before;
COMMIT;
SELECT starql_step('total', '2024-03-01 00:05');
SELECT * FROM total ORDER BY 1;
SELECT * FROM total_run('2024-03-01 00:01', '2024-03-01 00:05');
SELECT late_rows FROM status WHERE name = 'total';
BEGIN;
DROP TABLE flows;
CREATE TABLE flows (ts timestamp NOT NULL, litres integer);
SELECT starql_step('total');
ROLLBACK;
SELECT starql_unregister('total'), starql_drop('stream', 'flows');
SELECT count(*) AS triggers FROM pg_trigger WHERE tgrelid IN ('flows'::regclass, 'flows_march'::regclass);

-- A run that began with the data goes by their beginning, in later steps and in repairs.
CREATE TABLE beats (ts timestamptz, n integer);
INSERT INTO beats VALUES ('2024-03-01 00:00', 1), ('2024-03-01 00:05', 1);
SELECT starql_create_stream('beats', track_changes => true),
       starql_add_mapping('beat', ':heart :beat {n} .', 'SELECT n FROM beats');
SELECT starql_register($$
    CREATE STREAM calm AS CONSTRUCT GRAPH NOW { :heart a :Calm } FROM STREAM beats [NOW - 1m, NOW] -> 1m
    HAVING NOT EXISTS i IN seq ( GRAPH i { :heart :beat 2 } )
    CREATE STREAM spell AS SELECT { COUNT(*) AS ?minutes } FROM STREAM calm [NOW - 5m, NOW] -> 1m
    HAVING EXISTS i IN seq ( GRAPH i { :heart a :Calm } ) $$);
SELECT starql_step('spell', '2024-03-01 00:02'), starql_step('spell', '2024-03-01 00:04');
INSERT INTO beats VALUES ('2024-03-01 00:00', 1), ('2024-02-29 23:59', 1);
SELECT starql_step('spell', '2024-03-01 00:04');
SELECT time, s.minutes, r.minutes AS run
FROM spell s FULL JOIN spell_run(NULL, '2024-03-01 00:04') r USING (time) ORDER BY 1;

-- A start warns of a mapping with a time of its own, and of a missing index.
BEGIN;
SELECT starql_add_mapping('by_minute', ':heart :beat {n} .',
                          $$SELECT date_trunc('minute', ts) AS m, n FROM beats$$, time_column => 'm'),
       starql_add_mapping('by_row', ':heart :beat {n} .', 'SELECT DISTINCT ts, n FROM beats', time_column => 'ts');
SELECT starql_start('calm');
ROLLBACK;
SELECT starql_unregister('spell'), starql_unregister('calm');

-- Refusals
\set VERBOSITY terse
SELECT starql_start('nothing');
SELECT starql_start(NULL);
SELECT starql_start('hot', since => 'infinity');
SELECT starql_step('hot', 'infinity');
SELECT starql_refresh('hot', '2024-03-02', '2024-03-01');
SELECT starql_refresh('hot', NULL, '2024-03-01');
SELECT starql_alter_query('hot', retention => '1 month');
SELECT starql_alter_query('hot', poll_interval => '-1s');
SELECT starql_alter_query('hot', poll_interval => '999 microseconds');
SELECT starql_alter_query('hot', notify_channel => repeat('x', 64));
SET starql.fixed_clock = 'soon';
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT starql_step('hot');
ROLLBACK;
BEGIN READ ONLY;
SELECT starql_step('hot', '2024-03-01 00:30');
ROLLBACK;
BEGIN;
ALTER TABLE hot DROP COLUMN probe;
SELECT starql_start('hot');
ROLLBACK;

-- Only the owner moves a query, and it runs with the owner's rights whoever calls.
CREATE ROLE regress_live_owner;
SET ROLE regress_live_owner;
SELECT starql_start('hot');
SELECT starql_stop('hot');
SELECT starql_step('hot');
SELECT starql_refresh('hot', '2024-03-01', '2024-03-02');
SELECT starql_alter_query('hot', owner => 'regress_live_owner');
RESET ROLE;
SELECT starql_alter_query('hot', owner => 'regress_live_owner');
SELECT tableowner FROM pg_tables WHERE tablename = 'hot';
SELECT starql_step('hot', '2024-03-01 00:30');
GRANT SELECT ON readings, limits TO regress_live_owner;
SELECT starql_step('hot', '2024-03-01 00:30');
SELECT starql_unregister('hot', drop_results => true);
SELECT name FROM status;
DROP OWNED BY regress_live_owner;
DROP ROLE regress_live_owner;
