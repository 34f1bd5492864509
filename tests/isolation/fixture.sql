-- What the specs share. A spec can neither include another nor hold a brace.
--
-- Times are seconds. The stream has a lateness of 10, and the query a pulse every 60 that sums the
-- last 60. Readings are powers of two, so a sum tells which rows it has seen.
CREATE EXTENSION starql;

CREATE FUNCTION t(seconds float8) RETURNS timestamptz
RETURN timestamptz '2024-03-01 00:00Z' + seconds * interval '1 second';

CREATE FUNCTION seconds(instant timestamptz) RETURNS float8
RETURN round(extract(epoch FROM instant - t(0)), 6);

CREATE PROCEDURE set_clock(seconds float8) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('starql.fixed_clock', to_json(t(seconds)) #>> '{}', false);
END $$;

CREATE PROCEDURE feed(seconds float8, celsius integer) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO readings VALUES (t(seconds), 1, celsius);
END $$;

CREATE PROCEDURE create_plant(track_changes boolean = false) LANGUAGE plpgsql AS $$
BEGIN
    CREATE TABLE readings (ts timestamptz NOT NULL, probe integer, celsius integer)
    PARTITION BY LIST (probe);
    CREATE TABLE readings_1 PARTITION OF readings FOR VALUES IN (1);
    CREATE INDEX ON readings (ts);
    CALL feed(0, 1);
    PERFORM starql_create_stream('readings', lateness => '10s', idle_timeout => '5min',
                                 track_changes => track_changes);
    PERFORM starql_add_mapping('temperature', '<urn:probe{probe}> <urn:celsius> {celsius} .',
                               'SELECT probe, celsius FROM readings');
END $$;

CREATE PROCEDURE register() LANGUAGE plpgsql AS $$
BEGIN
    PERFORM starql_register('
        CREATE STREAM totals AS SELECT SUM(?deg) AS ?total
        FROM STREAM readings [NOW - 1m, NOW] -> 1m
        HAVING EXISTS i IN seq ( GRAPH i { ?probe <urn:celsius> ?deg } )');
END $$;

CREATE PROCEDURE drop_plant() LANGUAGE plpgsql AS $$
BEGIN
    PERFORM starql_unregister('totals', if_exists => true);
    PERFORM starql_drop('mappings', 'temperature');
    PERFORM starql_drop('stream', 'readings');
    DROP TABLE IF EXISTS readings, totals;
END $$;

CREATE FUNCTION outcome(OUT watermark float8, OUT late_rows bigint, OUT stored text,
                        OUT equals_run boolean) STABLE LANGUAGE plpgsql AS $$
BEGIN
    SELECT seconds(s.watermark), s.late_rows INTO watermark, late_rows FROM starql.query_status s;
    SELECT string_agg(seconds(time) || ':' || total, ' ' ORDER BY time) INTO stored FROM totals;
    SELECT string_agg(seconds(time) || ':' || (bindings ->> 'total'), ' ' ORDER BY time) = stored
    INTO equals_run FROM starql_run('totals', t(0), t(coalesce(watermark, 0)));
END $$;

-- Pumps, their makers, and valves that have nothing to do with either.
CREATE PROCEDURE create_stock() LANGUAGE plpgsql AS $$
BEGIN
    CREATE TABLE makers (id integer PRIMARY KEY);
    CREATE TABLE pumps (id integer PRIMARY KEY, maker integer NOT NULL REFERENCES makers,
                        low integer, high integer);
    CREATE TABLE valves (id integer);
    INSERT INTO makers VALUES (7);
    INSERT INTO pumps VALUES (1, 7, 10, 20);
    CALL map_pumps('high');
    PERFORM starql_add_mapping('makers', '<urn:maker{id}> a <urn:Maker> .', 'TABLE makers');
    PERFORM starql_add_mapping('valves', '<urn:valve{id}> a <urn:Valve> .', 'TABLE valves');
END $$;

CREATE PROCEDURE map_pumps(high text) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM starql_add_mapping(
        'pumps', '<urn:pump{id}> <urn:maker> <urn:maker{maker}> ; <urn:low> {low} ; <urn:high> {high} .',
        format('SELECT id, maker, low, %s AS high FROM pumps', high));
END $$;

CREATE PROCEDURE drop_stock() LANGUAGE plpgsql AS $$
BEGIN
    PERFORM starql_drop('mappings', name) FROM unnest(ARRAY['pumps', 'makers', 'valves']) AS name;
    DROP TABLE pumps, makers, valves CASCADE;
END $$;

CREATE FUNCTION highs() RETURNS SETOF text STABLE LANGUAGE sql AS $$
    SELECT bindings ->> 'high' FROM starql_run(
        'SELECT ?high { ?pump <urn:low> ?low ; <urn:high> ?high ; <urn:maker> [ a <urn:Maker> ] }')
    ORDER BY 1
$$;

-- A gauge's level is 1 until it is changed. Reading it as `gated` waits at one row for a lock.
CREATE FUNCTION gate(id integer, level integer) RETURNS integer STABLE LANGUAGE plpgsql AS $$
BEGIN
    IF id = 500 THEN
        PERFORM pg_advisory_xact_lock(1);
    END IF;
    RETURN level;
END $$;

CREATE PROCEDURE create_gauges() LANGUAGE plpgsql AS $$
BEGIN
    CREATE TABLE alarms (id integer);
    CREATE TABLE gauges (id integer PRIMARY KEY, ts timestamptz NOT NULL, level integer NOT NULL)
    WITH (fillfactor = 80);
    CREATE INDEX ON gauges (ts);
    INSERT INTO gauges SELECT id, t(id), 1 FROM generate_series(1, 1000) AS id;
    PERFORM starql_create_stream('gauges');
    PERFORM starql_add_mapping('gauges', '<urn:gauge{id}> <urn:level> {level} ; <urn:gated> {gated} .',
                               'SELECT id, level, gate(id, level) AS gated FROM gauges');
END $$;

CREATE PROCEDURE drop_gauges() LANGUAGE plpgsql AS $$
BEGIN
    PERFORM starql_drop('mappings', 'gauges');
    PERFORM starql_drop('stream', 'gauges');
    DROP TABLE gauges, alarms;
END $$;

-- The sum of the levels, and whether they are read directly. It reads the table in no other way.
CREATE FUNCTION levels(property text, OUT total numeric, OUT direct boolean)
STABLE LANGUAGE sql SET enable_seqscan = off SET enable_bitmapscan = off AS $$
    SELECT (SELECT sum((bindings -> 'level')::numeric) FROM starql_run(query)),
           (SELECT line::jsonb ->> 'rows_read_directly' <> '0'
            FROM starql_explain(query, run => true, format => 'json') AS line)
    FROM format('SELECT ?gauge ?level FROM gauges [NOW, NOW] -> 1s WHERE { ?gauge <urn:%s> ?level }',
                property) AS query
$$;
