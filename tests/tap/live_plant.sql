-- The database of the live tests. Times are seconds since t(0), and the stream's lateness is 5.
CREATE EXTENSION starql;

CREATE FUNCTION t(seconds float8) RETURNS timestamptz
RETURN timestamptz '2024-03-01 00:00Z' + seconds * interval '1 second';

CREATE TABLE readings (ts timestamptz NOT NULL, probe integer, celsius integer)
PARTITION BY LIST (probe);
CREATE TABLE readings_1 PARTITION OF readings FOR VALUES IN (1);
CREATE TABLE readings_rest PARTITION OF readings DEFAULT;
CREATE INDEX ON readings (ts);
CREATE TABLE limits (probe integer PRIMARY KEY, celsius integer);
INSERT INTO limits VALUES (1, 45), (2, 50), (3, 55);

-- Three probes, each of which rises for a minute and then starts again.
CREATE PROCEDURE feed(first integer, last integer) BEGIN ATOMIC
    INSERT INTO readings
    SELECT t(second), probe, (second + 17 * probe) % 60
    FROM generate_series(first, last) second, generate_series(1, 3) probe;
END;

SELECT starql_create_stream('readings'),
       starql_set_prefix('', 'http://example.org/plant#'),
       starql_add_mapping('temperature', ':probe{probe} :celsius {celsius} .',
                          'SELECT probe, celsius FROM readings'),
       starql_add_mapping('limits', ':probe{probe} :limit {celsius} .', 'SELECT * FROM limits');

-- How a result table compares, from `since` on, with a run from t(0) to the watermark that this
-- very snapshot shows. Rows at or beyond the watermark count as extra.
CREATE FUNCTION verdict(query text, since timestamptz = '-infinity') RETURNS text
STABLE LANGUAGE plpgsql AS $$
DECLARE
    verdict text;
BEGIN
    EXECUTE format($sql$
        WITH stored AS (SELECT * FROM %1$I WHERE time >= $1),
             computed AS (SELECT * FROM starql_run_as(NULL::%1$I, %1$L, t(0), $2) WHERE time >= $1)
        SELECT CASE WHEN missing + extra > 0 THEN format('%%s missing, %%s extra', missing, extra)
                    WHEN EXISTS (TABLE stored) THEN 'equal' ELSE 'empty' END
        FROM (SELECT count(*) FROM (TABLE computed EXCEPT ALL TABLE stored) rows) m (missing),
             (SELECT count(*) FROM (TABLE stored EXCEPT ALL TABLE computed) rows) e (extra)$sql$, query)
    INTO verdict
    USING since, (SELECT coalesce(watermark, t(0)) FROM starql.query_status WHERE name = query);
    RETURN verdict;
END $$;

-- As a trigger of a result table, this keeps the worker in the middle of its transaction while it
-- would write a row at or after the time in `gate`.
CREATE TABLE gate (closed_from timestamptz);
CREATE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WHILE EXISTS (SELECT FROM public.gate WHERE closed_from <= NEW.time) LOOP
        PERFORM pg_sleep(0.01);
    END LOOP;
    RETURN NEW;
END $$;

CREATE VIEW workers AS SELECT * FROM pg_stat_activity WHERE backend_type = 'starql worker';
CREATE VIEW launchers AS SELECT * FROM pg_stat_activity WHERE backend_type = 'starql launcher';
