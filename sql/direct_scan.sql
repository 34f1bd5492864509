-- The direct scan gives the rows that the executor gives, whatever has happened to the table.
CREATE EXTENSION starql;
\set VERBOSITY terse
SET timezone = 'UTC';
SET enable_sort = off;
SET enable_seqscan = off;
SET enable_bitmapscan = off;

-- Columns of each alignment, before and after ones whose length varies.
CREATE TABLE readings (
    id integer PRIMARY KEY, ok boolean, ts timestamptz, probe smallint, celsius float8,
    note text, level real, amount numeric, serial uuid, total bigint
) WITH (fillfactor = 70, autovacuum_enabled = off);
CREATE INDEX readings_ts ON readings (ts);
CREATE PROCEDURE fill(first integer, last integer) LANGUAGE sql AS $$
    INSERT INTO readings (id, ok, ts, probe, celsius, note, level, amount, serial, total)
    SELECT id, id % 3 = 0, timestamptz '2024-03-01Z' + id / 4 * interval '1 minute', id % 4 - 1,
           id * 37 % 101 / 4.0, repeat('n', id % 150), id % 7, id / 8.0, md5(id::text)::uuid,
           id * -5000000000
    FROM generate_series(first, last) AS id
$$;
CALL fill(0, 1999);
SELECT starql_create_stream('readings', time_column => 'ts'), starql_set_prefix('', 'urn:plant:');
SELECT starql_add_mapping('m', ':r{id} :ok {ok} ; :probe {probe} ; :celsius {celsius} ; :note {note} ;
                                       :level {level} ; :amount {amount} ; :serial {serial} ; :total {total} .',
                          'SELECT * FROM readings');

CREATE FUNCTION asking(pattern text, stream text = 'readings') RETURNS text
RETURN format('SELECT * FROM NAMED WINDOW :w ON <%s> [RANGE PT1M STEP PT1M] WHERE { WINDOW :w { %s } }',
              stream, pattern);
CREATE FUNCTION digest(query text) RETURNS text LANGUAGE sql AS $$
    SELECT md5(string_agg(time || bindings::text, '' ORDER BY time, bindings::text COLLATE "C"))
    FROM starql_run(query)
$$;
CREATE FUNCTION report(query text) RETURNS jsonb LANGUAGE sql AS $$
    SELECT line::jsonb FROM starql_explain(query, run => true, format => 'json') AS line
$$;
CREATE FUNCTION compare(query text, OUT rows integer, OUT direct integer, OUT equal boolean)
LANGUAGE plpgsql AS $$
DECLARE
    directly text = digest(query);
BEGIN
    SELECT run->'rows', run->'rows_read_directly' INTO rows, direct FROM report(query) AS run;
    SET LOCAL starql.enable_direct_scan = off;
    equal = directly = digest(query) AND report(query)->>'rows_read_directly' = '0';
    SET LOCAL starql.enable_direct_scan = on;
END $$;

CREATE TABLE queries (name text, query text);
INSERT INTO queries VALUES
    ('fixed', asking('?r :ok ?ok ; :probe ?probe ; :celsius ?celsius')),
    ('varying', asking('?r :note ?note ; :level ?level ; :amount ?amount ; :serial ?serial ; :total ?total')),
    ('optional', asking('?r :probe ?probe OPTIONAL { ?r :note ?note }')),
    ('filtered', asking('?r :celsius ?celsius ; :note ?note FILTER (?celsius > 20)'));
CREATE VIEW outcomes AS SELECT name, outcome.* FROM queries, compare(query) AS outcome;

-- The first row always comes through the executor.
TABLE outcomes;
VACUUM (FREEZE, ANALYZE) readings;
TABLE outcomes;

-- Updates within a page and beyond it, and deletes. A vacuum then leaves redirections behind.
UPDATE readings SET celsius = celsius + 1 WHERE id % 10 = 1;
UPDATE readings SET celsius = celsius + 1 WHERE id % 20 = 1;
UPDATE readings SET ts = ts + interval '3 hours' WHERE id % 100 = 2;
DELETE FROM readings WHERE id % 10 = 3 OR id BETWEEN 1000 AND 1199;
TABLE outcomes;
VACUUM readings;
TABLE outcomes;

-- Aborted writes, and the transaction's own.
BEGIN;
CALL fill(2000, 2399);
UPDATE readings SET celsius = -1;
ROLLBACK;
TABLE outcomes;
BEGIN;
CALL fill(2000, 2099);
SAVEPOINT undone;
DELETE FROM readings WHERE id < 500;
ROLLBACK TO undone;
DELETE FROM readings WHERE id < 100;
TABLE outcomes;
COMMIT;

-- Nulls, and values that are compressed or lie outside the page.
UPDATE readings SET note = NULL WHERE id % 50 = 4;
UPDATE readings SET ok = NULL, total = NULL WHERE id BETWEEN 600 AND 700;
UPDATE readings SET ts = NULL WHERE id = 705;
UPDATE readings SET note = repeat('long', 2000) WHERE id = 800;
UPDATE readings SET note = (SELECT string_agg(md5(n::text), '') FROM generate_series(1, 500) AS n) WHERE id = 801;
VACUUM readings;
TABLE outcomes;

-- Old tuples lack an added column, and still hold a dropped one.
ALTER TABLE readings ADD spare text DEFAULT 'was', ADD origin text DEFAULT 'old', ADD grade integer;
UPDATE readings SET origin = 'new', grade = id WHERE id BETWEEN 1300 AND 1700;
ALTER TABLE readings DROP spare;
CALL fill(2400, 2599);
SELECT starql_add_mapping('added', ':r{id} :origin {origin} ; :grade {grade} .', 'SELECT * FROM readings');
INSERT INTO queries VALUES ('added', asking('?r :origin ?origin OPTIONAL { ?r :grade ?grade }'));
VACUUM readings;
TABLE outcomes;
SELECT bindings->>'origin' AS origin, count(*), count(bindings->'grade') AS graded
FROM starql_run(asking('?r :origin ?origin OPTIONAL { ?r :grade ?grade }')) GROUP BY 1 ORDER BY 1;

-- Batches that are smaller than a page, and parallel workers.
SET starql.max_state_memory = '128kB';
SELECT * FROM outcomes WHERE name = 'fixed';
RESET starql.max_state_memory;
SET starql.min_parallel_rows = 0;
SELECT name, rows, direct > 0 AS direct, equal FROM outcomes;
RESET starql.min_parallel_rows;

-- A value that has no literal is an error, which leaves no page pinned.
BEGIN;
UPDATE readings SET amount = 'NaN' WHERE id = 1500;
SELECT digest(query) FROM queries WHERE name = 'varying';
ROLLBACK;

-- A computed column is read directly if it needs no memory. A backward scan is not.
SELECT starql_add_mapping('computed', ':r{id} :kelvin {kelvin} ; :shout {shout} .',
                          'SELECT id, celsius + 273 AS kelvin, upper(note) AS shout FROM readings');
SELECT * FROM compare(asking('?r :kelvin ?kelvin'));
SELECT * FROM compare(asking('?r :shout ?shout'));
DROP INDEX readings_ts;
CREATE INDEX ON readings (ts DESC);
SELECT * FROM compare(asking('?r :celsius ?celsius'));

-- Times that are numbers.
CREATE TABLE ticks (second bigint NOT NULL, id integer NOT NULL, secret integer NOT NULL)
WITH (autovacuum_enabled = off);
INSERT INTO ticks SELECT 1709251200 + 15 * id, id, id FROM generate_series(1, 1000) AS id;
CREATE INDEX ON ticks (second);
SELECT starql_create_stream('ticks', time_column => 'second');
SELECT starql_add_mapping('ticks', ':t{id} a :Tick ; :secret {secret} .', 'SELECT * FROM ticks');
SELECT * FROM compare(asking('?t a :Tick', 'ticks'));

-- A run marks the index entries of aborted rows as dead, so that the next one skips most of them.
BEGIN;
INSERT INTO ticks SELECT 1709251200 + id, id, id FROM generate_series(101, 5100) AS id;
ROLLBACK;
CREATE FUNCTION entries_followed(query text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    before bigint = pg_stat_get_xact_tuples_returned('ticks_second_idx'::regclass);
BEGIN
    PERFORM starql_run(query);
    RETURN pg_stat_get_xact_tuples_returned('ticks_second_idx'::regclass) - before;
END $$;
SELECT round(entries_followed(asking('?t a :Tick', 'ticks')), -3) AS first_run,
       round(entries_followed(asking('?t a :Tick', 'ticks')), -3) AS second_run;
SELECT * FROM compare(asking('?t a :Tick', 'ticks'));

-- Privileges hold column by column, and row security leaves the table to the executor.
CREATE ROLE regress_starql_direct;
GRANT SELECT (second, id) ON ticks TO regress_starql_direct;
SET ROLE regress_starql_direct;
SELECT * FROM compare(asking('?t a :Tick', 'ticks'));
SELECT digest(asking('?t :secret ?secret', 'ticks'));
RESET ROLE;
ALTER TABLE ticks ENABLE ROW LEVEL SECURITY;
CREATE POLICY even ON ticks USING (id % 2 = 0);
SET ROLE regress_starql_direct;
SELECT * FROM compare(asking('?t a :Tick', 'ticks'));
RESET ROLE;
DROP OWNED BY regress_starql_direct;
DROP ROLE regress_starql_direct;

-- A large table is sorted if its index leads to another page for each row, though not if it is in
-- order piece by piece.
RESET enable_sort;
RESET enable_seqscan;
SET random_page_cost = 1;
CREATE TABLE wide (ts timestamptz NOT NULL, id integer NOT NULL, low integer, high integer,
                   padding character(500) DEFAULT '')
WITH (fillfactor = 30, autovacuum_enabled = off);
CREATE INDEX ON wide (ts);
CREATE PROCEDURE lay_out(place text) LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE wide;
    EXECUTE format($q$ INSERT INTO wide SELECT timestamptz '2024-03-01Z' + id * interval '1 second', id
                       FROM generate_series(1, 12000) AS id ORDER BY %s $q$, place);
    ANALYZE wide;
END $$;
SELECT starql_create_stream('wide');
SELECT starql_add_mapping('wide', ':w{id} a :Wide .', 'SELECT * FROM wide');
CALL lay_out('-(id / 500), id');
SELECT * FROM compare(asking('?w a :Wide', 'wide'));
CALL lay_out('id % 20, id');
SELECT * FROM compare(asking('?w a :Wide', 'wide'));
CALL lay_out('CASE WHEN id <= 1000 THEN id * 12 ELSE id END');
SELECT * FROM compare(asking('?w a :Wide', 'wide'));
CALL lay_out('hashint4(id)');
SELECT * FROM compare(asking('?w a :Wide', 'wide'));

-- Nor is it sorted if the rows are long, a subquery needs its index, or temporary files are limited.
CREATE TABLE numbers (id integer PRIMARY KEY);
INSERT INTO numbers SELECT generate_series(0, 1999);
SELECT starql_add_mapping('more', ':w{id} :padding {padding} ; :looked_up {found} .',
                          'SELECT *, (SELECT id FROM numbers WHERE id = wide.id % 2000) AS found FROM wide');
SELECT * FROM compare(asking('?w :padding ?padding', 'wide'));
SELECT * FROM compare(asking('?w :looked_up ?found', 'wide'));
SELECT starql_drop('mappings', 'more');
SET temp_file_limit = '1GB';
SELECT * FROM compare(asking('?w a :Wide', 'wide'));

-- Without an index, a table that is nearly in order needs no sort, and so no temporary file.
RESET ALL;
SET timezone = 'UTC';
DROP INDEX wide_ts_idx;
CREATE FUNCTION counts(since timestamptz = NULL, until timestamptz = NULL, OUT windows bigint, OUT rows numeric, OUT ids numeric)
LANGUAGE sql SET work_mem = '64kB' SET temp_file_limit = 0 AS $$
    SELECT count(*), sum((bindings->'n')::numeric), sum((bindings->'ids')::numeric * extract(minute FROM time))
    FROM starql_run(replace(asking('?w :id ?id', 'wide'), '*', '(COUNT(?id) AS ?n) (SUM(?id) AS ?ids)'), since, until)
$$;
SELECT starql_add_mapping('wide', ':w{id} :id {id} .', 'SELECT * FROM wide');
SELECT count(*) AS rows, sum(id * ((id / 60 + 1) % 60)) AS ids FROM wide;
CALL lay_out('id');
SELECT * FROM counts();
SELECT * FROM counts('2024-03-01 01:00Z', '2024-03-01 02:00Z');
SELECT * FROM compare(asking('?w :id ?id FILTER (?id > 3000)', 'wide'));
CALL lay_out('id + abs(hashint4(id)) % 2000');
SELECT * FROM counts();
SET starql.min_parallel_rows = 0;
SELECT * FROM counts();
RESET starql.min_parallel_rows;
CALL lay_out('CASE WHEN id = 7 THEN 11000 ELSE id END');
\set VERBOSITY sqlstate
SELECT * FROM counts();
\set VERBOSITY terse
SELECT * FROM compare(asking('?w :id ?id', 'wide'));

-- One pass finds both ends of such a stream, however many mappings it has.
CALL lay_out('hashint4(id)');
SET starql.max_parallel_workers = 0;
SET starql.enable_direct_scan = off;
SELECT starql_add_mapping('wide', ':w{id} :low {low} ; :high {high} .', 'SELECT * FROM wide');
UPDATE wide SET low = CASE WHEN id BETWEEN 61 AND 600 THEN 1 END, high = CASE WHEN id = 6000 THEN 1 END;
INSERT INTO wide VALUES ('infinity', -1, 1, 1), ('-infinity', -2, 1, 1);
SELECT pg_stat_force_next_flush();
BEGIN;
SELECT min(time), max(time), count(*) FROM starql_run(asking('{ ?w :low ?n } UNION { ?w :high ?n }', 'wide'));
SELECT seq_scan FROM pg_stat_xact_user_tables WHERE relname = 'wide';
COMMIT;
