-- What a session keeps between queries, and each way in which that goes out of date.
CREATE EXTENSION starql;
SET timezone = 'UTC';
SET client_min_messages = warning;

-- The values of ?x or the error, the relations in the plan's SQL, and the work that the run took.
CREATE FUNCTION ask(pattern text, params jsonb = '{}',
                    OUT answers text, OUT reads text, OUT analysed bigint, OUT planned bigint)
LANGUAGE plpgsql AS $$
DECLARE
    query text := format('SELECT ?x { %s }', pattern);
    before starql.session_cache := (SELECT c FROM starql.session_cache c);
BEGIN
    SELECT string_agg(bindings ->> 'x', ' ' ORDER BY bindings ->> 'x') INTO answers
    FROM starql_run(query, params => params);
    SELECT mappings_analysed - before.mappings_analysed, plans_made - before.plans_made
    INTO analysed, planned FROM starql.session_cache;
    SELECT string_agg(name[1], ' ' ORDER BY name[1]) INTO reads
    FROM starql_explain(query, params => params, format => 'json') AS plan,
         json_array_elements_text(plan::json -> 'sql') AS sql,
         regexp_matches(replace(sql, '"', ''), '(?:FROM|JOIN|,) ((?:public|site|works|pg_temp)\.\w+)', 'g') AS name;
EXCEPTION WHEN OTHERS THEN
    answers := SQLERRM;
END $$;

CREATE SCHEMA site;
SET search_path = site, public;
CREATE TABLE public.makers (id integer PRIMARY KEY);
CREATE TABLE public.pumps (id integer NOT NULL, maker integer NOT NULL REFERENCES makers, low integer, high integer);
CREATE UNIQUE INDEX pump_id ON pumps (id);
CREATE TABLE public.valves (id integer, size integer);
INSERT INTO makers VALUES (7);
INSERT INTO pumps VALUES (1, 7, 10, 20);
INSERT INTO valves VALUES (1, 5);
SELECT starql_set_prefix('', 'urn:'),
    starql_add_mapping('pump', ':p{id} :low {low} ; :high {high} ; :maker :m{maker} .', 'SELECT * FROM pumps'),
    starql_add_mapping('maker', ':m{id} a :Maker .', 'SELECT * FROM makers'),
    starql_add_mapping('valve', ':v{id} :size {size} .', 'SELECT * FROM valves');
\set range '''?p :low ?l ; :high ?x'''
\set made '''?x :maker ?m . ?m a :Maker'''
\set size '''?v :size ?x'''

-- A plan is made once for a text, its parameters and the engine.
SELECT * FROM ask(:range);
SELECT * FROM ask(:range);
SELECT * FROM ask(:range, '{"l": 10}');
SELECT * FROM ask(:range, '{"l": 11}');
SELECT * FROM ask(:range, '{"l": 10}');
SET starql.enable_incremental = off;
SELECT * FROM ask(:range);
RESET starql.enable_incremental;
SELECT * FROM starql_run('SELECT ?x { ?p :low ?l ; :high ?x }', dialect => 'starql');

-- Its warnings are given each time.
SELECT * FROM ask('?x a :Unknown');
SELECT * FROM ask('?x a :Unknown');

-- Neither rows nor other objects concern it.
UPDATE pumps SET high = 21;
CREATE TEMP TABLE first_of_the_session ();
SELECT FROM ask(:range);
CREATE TEMP TABLE pumps (id integer PRIMARY KEY);
ANALYZE pg_temp.pumps;
DROP TABLE pg_temp.pumps;
CREATE FUNCTION unrelated() RETURNS integer RETURN 1;
SELECT * FROM ask(:range);

-- Only the relations that a plan relies on are locked, the parent of a dropped join among them.
BEGIN;
SELECT starql_set_prefix('other', 'urn:other:');
SELECT * FROM ask(:made);
SELECT relation::regclass FROM pg_locks JOIN pg_class c ON c.oid = relation
WHERE pid = pg_backend_pid() AND relkind = 'r' AND relnamespace = 'public'::regnamespace ORDER BY relname;
ROLLBACK;

-- The model changes, and changes back.
BEGIN;
SAVEPOINT s;
SELECT starql_add_mapping('valve', ':v{id} :size {size} .', 'SELECT id, size + 1 AS size FROM valves');
SELECT * FROM ask(:size);
ROLLBACK TO s;
SELECT starql_add_mapping('valve', ':v{id} :size {size} .', 'SELECT id, size + 2 AS size FROM valves');
SELECT * FROM ask(:size);
SELECT starql_load_ontology('o', '<urn:low> <http://www.w3.org/2000/01/rdf-schema#subPropertyOf> <urn:size> .');
SELECT * FROM ask(:size);
SELECT starql_load_graph('g', '<urn:v9> <urn:size> 9 .');
SELECT * FROM ask(:size);
SELECT starql_set_prefix('', 'urn:other:');
SELECT * FROM ask('?v <urn:size> ?x FILTER (:a = <urn:other:a>)');
ROLLBACK;
SELECT * FROM ask(:size);

-- A restore writes the tables directly.
CREATE TEMP TABLE dumped AS TABLE starql.stored_mappings;
DELETE FROM starql.stored_mappings WHERE name = 'valve';
SELECT * FROM ask(:size);
INSERT INTO starql.stored_mappings SELECT * FROM dumped WHERE name = 'valve';
SELECT * FROM ask(:size);

-- A key goes.
BEGIN;
DROP INDEX pump_id;
INSERT INTO pumps VALUES (1, 7, NULL, 30);
SELECT * FROM ask(:range);
ROLLBACK;
SELECT * FROM ask(:range);

-- Children need not keep it.
BEGIN;
CREATE TABLE spare_pumps () INHERITS (pumps);
INSERT INTO spare_pumps VALUES (1, 8, NULL, 40);
SELECT * FROM ask(:range);
DROP TABLE spare_pumps;
SELECT * FROM ask(:range);
ROLLBACK;

-- A foreign key, and NOT NULL.
SELECT * FROM ask(:made);
BEGIN;
ALTER TABLE pumps DROP CONSTRAINT pumps_maker_fkey;
INSERT INTO pumps VALUES (2, 8);
SELECT * FROM ask(:made);
ALTER TABLE pumps ADD CONSTRAINT again FOREIGN KEY (maker) REFERENCES makers NOT VALID;
DELETE FROM pumps WHERE id = 2;
SELECT * FROM ask(:made);
ALTER TABLE pumps VALIDATE CONSTRAINT again;
SELECT * FROM ask(:made);
ALTER TABLE pumps ALTER maker DROP NOT NULL;
INSERT INTO pumps VALUES (3, NULL);
SELECT * FROM ask(:made);
ROLLBACK;

-- Columns, names, and a table earlier on the path.
SELECT * FROM ask(:size);
BEGIN;
ALTER TABLE valves ALTER size TYPE text USING 'DN' || size;
SELECT * FROM ask(:size);
CREATE TABLE site.valves AS SELECT 2 AS id, 50 AS size;
SELECT * FROM ask(:size);
ALTER SCHEMA site RENAME TO works;
SELECT * FROM ask(:size);
DROP TABLE public.valves;
SELECT * FROM ask(:size);
CREATE TEMP TABLE valves AS SELECT 3 AS id, 60 AS size;
SELECT * FROM ask(:size);
ALTER SCHEMA works RENAME TO site;
SELECT * FROM ask(:size);
ROLLBACK;

-- Partitions at any depth.
BEGIN;
CREATE TABLE flows (id integer, flow integer) PARTITION BY LIST (id);
CREATE TABLE flows_1 PARTITION OF flows FOR VALUES IN (1) PARTITION BY LIST (flow);
SELECT starql_add_mapping('flow', ':v{id} :flow {flow} .', 'TABLE flows');
SELECT answers FROM ask('?v :flow ?x');
CREATE TABLE flows_1_4 PARTITION OF flows_1 FOR VALUES IN (4);
INSERT INTO flows VALUES (1, 4);
SELECT * FROM ask('?v :flow ?x');
ANALYZE flows_1_4;
SELECT * FROM ask('?v :flow ?x');
ROLLBACK;

-- Functions and types.
BEGIN;
CREATE TYPE state AS ENUM ('open', 'shut');
CREATE FUNCTION public.scaled(float8) RETURNS integer RETURN $1 * 2;
SELECT starql_add_mapping('scaled', ':v{id} :scaled {s} .', 'SELECT id, scaled(size) AS s FROM valves'),
       starql_add_mapping('state', ':v{id} :state {s} .', $$SELECT id, 'open'::state AS s FROM valves$$);
SELECT answers FROM ask('?v :scaled ?x');
CREATE FUNCTION public.scaled(integer) RETURNS integer RETURN $1 * 3;
SELECT * FROM ask('?v :scaled ?x');
ALTER FUNCTION scaled(integer) RENAME TO tripled;
SELECT answers FROM ask('?v :scaled ?x');
SELECT answers FROM ask('?v :state ?x');
ALTER TYPE state RENAME VALUE 'open' TO 'ajar';
SELECT * FROM ask('?v :state ?x');
ALTER TYPE state RENAME VALUE 'shut' TO 'open';
SELECT * FROM ask('?v :state ?x');
ALTER TYPE state RENAME TO condition;
SELECT * FROM ask('?v :state ?x');
ROLLBACK;

-- Each role has its own model, which follows grants, memberships and policies.
CREATE ROLE regress_cache_reader;
CREATE ROLE regress_cache_staff;
GRANT SELECT ON pumps TO regress_cache_reader;
GRANT SELECT ON makers TO regress_cache_staff;
GRANT regress_cache_staff TO regress_cache_reader;
SELECT * FROM ask(:made);
SET ROLE regress_cache_reader;
SELECT * FROM ask(:made);
RESET ROLE;
SELECT * FROM ask(:made);
REVOKE regress_cache_staff FROM regress_cache_reader;
SET ROLE regress_cache_reader;
SELECT * FROM ask(:made);
RESET ROLE;
GRANT SELECT ON makers TO regress_cache_reader;
SET ROLE regress_cache_reader;
SELECT * FROM ask(:made);
RESET ROLE;
ALTER TABLE makers ENABLE ROW LEVEL SECURITY;
SET ROLE regress_cache_reader;
SELECT * FROM ask(:made);
RESET ROLE;
DROP OWNED BY regress_cache_reader, regress_cache_staff;
DROP ROLE regress_cache_reader, regress_cache_staff;

-- Streams, and a view that comes to read one.
CREATE TABLE readings WITH (autovacuum_enabled = off) AS SELECT now() AS ts, 1 AS level;
CREATE VIEW inner_view AS SELECT now() AS ts, 2 AS level;
CREATE VIEW outer_view AS TABLE inner_view;
SET client_min_messages = error;
SELECT starql_add_mapping('level', ':tank :level {level} .', 'TABLE outer_view', time_column => 'ts'),
       starql_add_mapping('direct', ':tank :direct {level} .', 'TABLE readings');
SET client_min_messages = warning;
PREPARE streams AS SELECT name, stream FROM starql.mappings WHERE name IN ('level', 'direct') ORDER BY 1;
EXECUTE streams;
SELECT starql_create_stream('readings');
EXECUTE streams;
CREATE OR REPLACE VIEW inner_view AS TABLE readings;
EXECUTE streams;

-- The clock is read again, whether by a query or by a constant of a source.
INSERT INTO readings SELECT now() + n * interval '1s', 1 FROM generate_series(1, 3600) AS n;
\set pulse 'SELECT ?x FROM STREAM readings [NOW - 1h, NOW] -> 1s USING PULSE WITH START = NOW, FREQUENCY = 1s HAVING EXISTS i IN seq ( GRAPH i { :tank :direct ?x } )'
SELECT max(time) - now() AS last_pulse FROM starql_run(:'pulse', until => now() + interval '2s');
SELECT max(time) - now() AS last_pulse FROM starql_run(:'pulse', until => now() + interval '2s');
SELECT starql_add_mapping('clock', ':clock :shows {t} .', $$SELECT timestamptz 'now' AS t FROM makers$$);
SELECT answers::timestamptz = now() FROM ask(':clock :shows ?x');
SELECT answers::timestamptz = now() FROM ask(':clock :shows ?x');
SELECT starql_drop('mappings', 'clock');

-- A name follows its query.
SELECT starql_register('SELECT ?x FROM STREAM readings [NOW - 1h, NOW] -> 1s
    HAVING EXISTS i IN seq ( GRAPH i { :tank :direct ?x } )', 'named');
SELECT DISTINCT bindings FROM starql_run('named', until => now() + interval '2s');
SELECT starql_register('SELECT ?x FROM STREAM readings [NOW - 1h, NOW] -> 1s
    HAVING EXISTS i IN seq ( GRAPH i { :tank :direct ?x } ) AND ?x > 1', 'named', replace => true);
SELECT DISTINCT bindings FROM starql_run('named', until => now() + interval '2s');
SELECT starql_unregister('named');
SELECT * FROM starql_run('named');

-- A source that runs queries of its own, and replaces the model and every plan under its caller.
BEGIN;
CREATE FUNCTION meddle() RETURNS bigint LANGUAGE sql AS $$
    SELECT starql_set_prefix('meddled', 'urn:meddled:');
    SELECT sum((ask(format('?v :size ?x FILTER (?x < %s)', n))).answers::integer) FROM generate_series(1, 200) AS n
$$;
SELECT starql_add_mapping('nested', ':m{id} :nested {n} .', 'SELECT id, meddle() AS n FROM makers');
SELECT answers FROM ask('?m :nested ?x');
SELECT plans_kept FROM starql.session_cache;
ROLLBACK;

-- More notices than are kept.
SELECT FROM ask(:size);
DO $$
BEGIN
    ALTER TABLE valves ALTER size TYPE text USING 'DN' || size;
    FOR n IN 1..600 LOOP
        CREATE TEMP TABLE churn (id integer PRIMARY KEY, note text);
        DROP TABLE churn;
        COMMIT;
    END LOOP;
END $$;
SELECT * FROM ask(:size);

-- Another installation, after as many changes as the one before.
SET client_min_messages = error;
DROP EXTENSION starql CASCADE;
CREATE EXTENSION starql;
SELECT starql_load_graph('g', '<urn:v> <urn:size> 1 .');
SELECT bindings FROM starql_run('SELECT ?x { ?v <urn:size> ?x }');
DROP EXTENSION starql;
CREATE EXTENSION starql;
SELECT starql_load_graph('g', '<urn:v> <urn:size> 2 .');
SELECT bindings FROM starql_run('SELECT ?x { ?v <urn:size> ?x }');
