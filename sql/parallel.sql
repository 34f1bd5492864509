-- Parallel runs: the rows of a serial run, in time order, and a serial run where workers are unsafe.
CREATE EXTENSION starql;
SET timezone = 'UTC';

CREATE TABLE readings AS
SELECT timestamptz '2024-03-01Z' + minute * interval '1 minute' AS ts, probe,
       (minute * probe * 37 % 101 / 7.0)::float8 AS celsius
FROM generate_series(0, 9999) AS minute, generate_series(1, 5) AS probe;
CREATE INDEX ON readings (ts);
ANALYZE readings;
SELECT starql_create_stream('readings'), starql_set_prefix('', 'urn:plant:');
SELECT starql_add_mapping('m', ':probe{probe} :celsius {celsius} .', 'SELECT * FROM readings');

\set mean '$$ SELECT { ?probe AVG(?deg) AS ?mean } FROM STREAM readings [NOW - 20m, NOW] -> 1m HAVING EXISTS i IN seq ( GRAPH i { ?probe :celsius ?deg } ) GROUP BY ?probe $$'

CREATE FUNCTION how(query text, OUT workers integer, OUT serial_reason text, OUT rows integer)
LANGUAGE sql AS $$
    SELECT (plan->'workers_launched')::integer, plan->>'serial_reason', (plan->'rows')::integer
    FROM starql_explain(query, run => true, format => 'json') AS line, LATERAL (SELECT line::jsonb) AS parsed (plan)
$$;
CREATE FUNCTION digest(query text, OUT rows bigint, OUT out_of_order bigint, OUT md5 text)
LANGUAGE sql AS $$
    SELECT count(*), count(*) FILTER (WHERE time < previous),
           md5(string_agg(time || bindings::text, '' ORDER BY time, bindings::text COLLATE "C"))
    FROM (SELECT *, lag(time) OVER () AS previous FROM starql_run(query)) AS rows
$$;

SELECT * FROM how(:mean);
CREATE TABLE serial AS SELECT * FROM digest(:mean);
SELECT rows, out_of_order FROM serial;

SET starql.min_parallel_rows = 1000;
SELECT * FROM how(:mean);
SELECT digest(:mean) = (SELECT (rows, out_of_order, md5) FROM serial) AS equal;

-- The rows that a filter rejects in the database are work too.
SELECT * FROM how(replace(:mean, '?deg } )', '?deg } AND ?deg > 1000 )'));

-- Workers form the tuples of any row type, one with a dropped column too.
CREATE TABLE typed (gone integer, mean float8, "time" timestamptz, probe varchar(30));
ALTER TABLE typed DROP gone;
SELECT time, probe, mean FROM starql_run_as(NULL::typed, :mean)
EXCEPT ALL SELECT time, bindings->>'probe', (bindings->'mean')::float8 FROM starql_run(:mean);
SELECT count(mean) FROM starql_run_as(NULL::typed, :mean);

-- With almost no room for rows that wait their turn.
SET starql.max_state_memory = '128kB';
SELECT digest(:mean) = (SELECT (rows, out_of_order, md5) FROM serial) AS equal;
RESET starql.max_state_memory;

-- With no worker to be had.
SET max_parallel_workers = 0;
SELECT * FROM how(:mean);
SELECT digest(:mean) = (SELECT (rows, out_of_order, md5) FROM serial) AS equal;
RESET max_parallel_workers;

-- A constant that is looked up in another table.
CREATE TABLE probes (id integer PRIMARY KEY, name text UNIQUE NOT NULL);
INSERT INTO probes VALUES (1, 'inlet'), (2, 'outlet');
SELECT starql_add_mapping('named', ':{name} :reads {celsius} .',
                          'SELECT name, celsius FROM readings JOIN probes ON id = probe');
SET starql.min_parallel_rows = 1;
SELECT * FROM how('SELECT ?deg FROM readings [NOW, NOW] -> 1m WHERE { :inlet :reads ?deg }');
SELECT starql_drop('mappings', 'named');

-- Workers see the leader's uncommitted rows, and obey row security.
BEGIN;
INSERT INTO readings VALUES ('2024-03-07 12:00Z', 6, 1);
SELECT * FROM how(:mean);
CREATE ROLE regress_starql_parallel;
GRANT SELECT ON readings TO regress_starql_parallel;
ALTER TABLE readings ENABLE ROW LEVEL SECURITY;
CREATE POLICY first_only ON readings USING (probe = 1);
SET ROLE regress_starql_parallel;
SELECT * FROM how(:mean);
ROLLBACK;

-- An error in any process ends the run, and the session goes on.
\set VERBOSITY terse
SELECT starql_add_mapping('m', ':probe{probe} :celsius {c} .',
    $$SELECT probe, 1 / (ts <> '2024-03-06Z')::integer AS c FROM readings$$);
SELECT count(*) FROM starql_run(:mean);
DO $do$ BEGIN
    PERFORM FROM starql_run('SELECT ?c FROM readings [NOW - 1m, NOW] -> 1m WHERE { ?p :celsius ?c }');
EXCEPTION WHEN division_by_zero THEN
    RAISE NOTICE 'caught';
END $do$;

-- A timeout stops a run that would never end.
SELECT starql_add_mapping('m', ':probe{probe} :celsius {celsius} .', 'SELECT * FROM readings');
\set endless '$$ SELECT { ?p } FROM STREAM readings [NOW - 1d, NOW] -> 1m HAVING EXISTS i < j < k < l IN seq ?a, ?b, ?c, ?d ( GRAPH i { ?p :celsius ?a } AND GRAPH j { ?p :celsius ?b } AND GRAPH k { ?p :celsius ?c } AND GRAPH l { ?p :celsius ?d } AND ?a * ?b * ?c * ?d < 0 ) $$'
SET statement_timeout = '300ms';
SELECT count(*) FROM starql_run(:endless);
SET starql.max_parallel_workers = 0;
SELECT count(*) FROM starql_run(:endless);
SET starql.enable_incremental = off;
SELECT count(*) FROM starql_run(:endless);
RESET statement_timeout;
RESET starql.enable_incremental;
SELECT * FROM how(:mean);
RESET starql.max_parallel_workers;

-- What workers must not do.
CREATE FUNCTION unsafe(float8) RETURNS float8 LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN $1; END';
SELECT starql_add_mapping('m', ':probe{probe} :celsius {c} .', 'SELECT probe, unsafe(celsius) AS c FROM readings');
SELECT * FROM how(:mean);
CREATE TEMPORARY TABLE chosen AS SELECT 1 AS id;
SELECT starql_add_mapping('m', ':probe{probe} :celsius {celsius} .',
                          'SELECT probe, celsius FROM readings JOIN chosen ON id = probe');
SELECT * FROM how(:mean);
SELECT starql_add_mapping('m', ':probe{probe} :celsius {celsius} .', 'SELECT * FROM readings');
SELECT * FROM how(replace(replace(:mean, '20m', '30d'), '1m', '1d'));

DROP EXTENSION starql;
