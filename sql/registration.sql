-- Registered queries: their tables and functions, and the changes that they hold back.
CREATE SCHEMA "Odd ext";
CREATE EXTENSION starql SCHEMA "Odd ext";
SET search_path = public, "Odd ext";
SET timezone = 'UTC';
SET datestyle = 'ISO';
\pset null '-'

CREATE TABLE readings (ts timestamptz NOT NULL, probe integer, celsius double precision);
INSERT INTO readings VALUES
    ('2024-03-01 00:00', 1, 20), ('2024-03-01 00:00', 2, 95), ('2024-03-01 00:01', 1, 21);
SELECT starql_create_stream('readings'), starql_set_prefix('', 'http://example.org/plant#'),
       starql_add_mapping('temperature', ':probe{probe} :celsius {celsius} .',
                          'SELECT probe, celsius FROM readings');

CREATE FUNCTION selecting(head text) RETURNS text LANGUAGE sql RETURN format($$
    SELECT { %s } FROM STREAM readings [NOW - 30s, NOW] -> 1m
    HAVING EXISTS i IN seq ( GRAPH i { ?probe :celsius ?deg } ) $$, head);
CREATE FUNCTION columns_of(regclass) RETURNS text LANGUAGE sql RETURN (
    SELECT string_agg(attname || ' ' || format_type(atttypid, NULL), ', ' ORDER BY attnum)
    FROM pg_attribute WHERE attrelid = $1 AND attnum > 0);

SELECT starql_register('CREATE STREAM Latest AS' || selecting('?probe'));
SELECT columns_of('latest');
SELECT indexdef FROM pg_indexes WHERE tablename = 'latest';
SELECT name, params, dialect, owner = current_user AS mine, result_table FROM starql.queries;
SELECT * FROM latest_run() ORDER BY 1, 2;
SELECT * FROM starql_run('LATEST', since => '2024-03-01 00:01');
SELECT count(*) AS rows_written FROM latest;

-- The function is inlined, and needs no search_path.
EXPLAIN (COSTS OFF) SELECT * FROM latest_run();
SET search_path = '';
SELECT * FROM public.latest_run(until => '2024-03-01 00:01') ORDER BY 2;
SET search_path = public, "Odd ext";

-- The same text changes nothing; another needs replace, which keeps the rows and adds columns.
INSERT INTO latest SELECT * FROM latest_run('2024-03-01 00:01');
SELECT xmin AS version FROM starql.stored_queries \gset
SELECT starql_register('CREATE STREAM Latest AS' || selecting('?probe'));
SELECT xmin = :'version' AS untouched FROM starql.stored_queries;
SELECT starql_register(selecting('?probe ?deg'), 'latest');
SELECT starql_register(selecting('?probe ?deg'), 'latest', replace => true);
SELECT * FROM latest;
SELECT * FROM latest_run('2024-03-01 00:01');
SELECT starql_register(replace(selecting('?deg'), '?probe :celsius ?deg', '?deg :celsius ?x'),
                       'latest', replace => true);

-- Names and variables that a table cannot have
\set VERBOSITY terse
SELECT starql_register(selecting('?probe'));
SELECT starql_register(selecting('?probe'), repeat('ä', 30));
SELECT starql_register(selecting('?probe'), 'Readings');
CREATE TABLE taken ("time" timestamptz, probe text);
SELECT starql_register(selecting('?probe'), 'taken', replace => true);
SELECT starql_register(replace(selecting('?deg'), '?deg', '?Time'), 'q');
SELECT starql_register(replace(selecting('?deg'), '?deg', '?xmin'), 'q');
SELECT starql_register(replace(selecting('?probe ?deg'), '?deg', '?Probe'), 'q');
SET search_path = starql, public, "Odd ext";
SELECT starql_register(selecting('?probe'), 'q');
SET search_path = public, "Odd ext";
\set VERBOSITY default

SELECT starql_register(selecting('?probe'), $$it's "odd"; \$$);
SELECT count(*) FROM "it's ""odd""; \_run"();
SELECT starql_unregister($$it's "odd"; \$$, drop_results => true);

-- Registered parameters are defaults.
SELECT starql_register(selecting('?deg'), 'one',
                       params => '{"probe": {"type": "uri", "value": "http://example.org/plant#probe2"}}');
SELECT * FROM one_run();
SELECT * FROM one_run(params => '{"probe": {"type": "uri", "value": "http://example.org/plant#probe1"}}');

-- JSON values become literals of their own kind.
SELECT starql_register(replace(selecting('?probe'), '?deg } )', '?deg } AND ?deg > ?limit )'), 'over',
                       params => '{"?limit": 20.5}');
SELECT (SELECT count(*) FROM over_run(params => params::jsonb))
FROM unnest(ARRAY['{}', '{"limit": 21}', '{"limit": "21"}',
                  '{"limit": {"type": "literal", "value": "1e1",
                              "datatype": "http://www.w3.org/2001/XMLSchema#double"}}']) AS params;
SELECT starql_unregister('over', drop_results => true);

-- A registered name stands for its text.
SELECT starql_register('one', 'two');
SELECT * FROM two_run();
SELECT starql_unregister('two', drop_results => true);

-- A script registers all of its streams.
SELECT starql_register($$
    CREATE STREAM hot AS CONSTRUCT GRAPH NOW { ?p a :Hot }
    FROM STREAM readings [NOW - 30s, NOW] -> 1m
    HAVING EXISTS i IN seq ( GRAPH i { ?p :celsius ?deg } AND ?deg > 90 )

    CREATE STREAM alarms AS SELECT { ?p }
    FROM STREAM hot [NOW - 30s, NOW] -> 1m
    HAVING EXISTS i IN seq ( GRAPH i { ?p a :Hot } ) $$);
SELECT name, columns_of(result_table) FROM starql.queries ORDER BY name;
SELECT "time", subject FROM hot_run();
SELECT * FROM alarms_run();

-- Changes that would break a query are refused.
SELECT starql_register($$
    CREATE STREAM echo AS SELECT { ?p } FROM STREAM hot [NOW - 30s, NOW] -> 1m
    HAVING EXISTS i IN seq ( GRAPH i { ?p a :Hot } ) $$);
SELECT starql_unregister('hot');
SELECT starql_drop('stream', 'readings');
SELECT starql_drop('prefix', '');
SELECT starql_add_mapping('temperature', ':probe{probe} :celsius {celsius} .',
                          'SELECT probe, celsius::integer FROM readings');
SELECT source FROM starql.mappings;
SELECT starql_unregister(name, drop_results => true) FROM unnest('{echo,alarms,hot,one}'::text[]) name;

-- Others pass, and a query that is already broken holds nothing back.
SELECT starql_add_mapping('temperature', ':probe{probe} :celsius {celsius} .',
                          'SELECT probe, celsius + 1 AS celsius FROM readings');
BEGIN;
DROP TABLE readings;
SELECT starql_drop('mappings', 'temperature');
ROLLBACK;

-- Unregistering keeps the results, and registering again takes them back.
SELECT starql_unregister('Latest');
SELECT to_regproc('latest_run') AS function, count(*) FROM latest;
SELECT starql_unregister('latest', if_exists => true);
SELECT starql_register(selecting('?probe ?deg'), 'latest');
SELECT count(*) FROM latest;

-- A dropped table is made again, but one that has taken its place is left alone.
DROP TABLE latest CASCADE;
SELECT starql_register(selecting('?probe ?deg'), 'latest');
SELECT count(*) FROM latest_run();
BEGIN;
DROP TABLE latest CASCADE;
CREATE TABLE latest (precious text);
SELECT starql_unregister('latest', drop_results => true);
SELECT columns_of('latest');
ROLLBACK;

-- The tables outlive the extension.
DROP EXTENSION starql;
SELECT to_regproc('latest_run') AS function, to_regnamespace('starql') AS schema, columns_of('latest');

-- The extension can share its private schema.
CREATE SCHEMA starql;
CREATE EXTENSION starql SCHEMA starql;
SELECT starql.starql_create_stream('readings');
SELECT name, relation FROM starql.streams;
