-- Changing the model needs a grant; everything that a user wrote runs with the caller's rights.
CREATE EXTENSION starql;
CREATE ROLE regress_modeller;
CREATE ROLE regress_colleague;
CREATE ROLE regress_reader;
GRANT CREATE ON SCHEMA public TO regress_modeller, regress_colleague;
\set VERBOSITY terse
\set probes 'SELECT { ?p } FROM STREAM readings [NOW - 1m, NOW] -> 1m HAVING EXISTS i IN seq ( GRAPH i { ?p :celsius ?deg } )'

CREATE TABLE readings (ts timestamptz, probe integer, celsius double precision, team name);
INSERT INTO readings VALUES ('2024-03-01 00:00Z', 1, 20, 'regress_reader'),
                            ('2024-03-01 00:00Z', 2, 30, 'regress_modeller');
CREATE SCHEMA vault;
CREATE TABLE vault.codes (probe integer, code text);

-- Changing the model needs a grant.
SELECT DISTINCT proname FROM pg_proc
WHERE proname LIKE 'starql\_%' AND NOT has_function_privilege('regress_reader', oid, 'EXECUTE')
ORDER BY 1;
-- Those that are left act only on queries that the caller owns, or tables that it may write.
SELECT DISTINCT proname FROM pg_proc
WHERE proname LIKE 'starql\_%' AND provolatile = 'v'
  AND has_function_privilege('regress_reader', oid, 'EXECUTE') ORDER BY 1;

GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO regress_modeller, regress_colleague;
SET ROLE regress_modeller;
SELECT starql_set_prefix('', 'http://example.org/plant#'), starql_create_stream('readings'),
       starql_add_mapping('temperature', ':probe{probe} :celsius {celsius} .',
                          'SELECT probe, celsius FROM readings'),
       starql_load_ontology('o', ''), starql_load_graph('g', ''::bytea), starql_drop('graph', 'g');

-- The grant gives no access to the private tables, and none to sources.
SELECT relname FROM pg_class
WHERE relnamespace = 'starql'::regnamespace AND has_table_privilege(oid, 'INSERT, UPDATE, DELETE, TRUNCATE');
DELETE FROM starql.stored_prefixes;
DELETE FROM starql.prefixes;
SELECT starql_add_mapping('codes', ':probe{probe} :code {code} .', 'SELECT * FROM vault.codes');
SELECT bindings FROM starql_run(:'probes');

-- What registration creates is the caller's.
SELECT starql_register(:'probes', 'probes');
SELECT owner, (SELECT relowner::regrole FROM pg_class WHERE oid = result_table) AS table_owner,
       (SELECT proowner::regrole FROM pg_proc WHERE proname = 'probes_run') AS function_owner
FROM starql.queries;

SET ROLE regress_colleague;
SELECT starql_register(:'probes' || ' ', 'probes', replace => true);
SELECT starql_unregister('probes');
SELECT starql_register(:'probes', 'own');

-- A superuser's replacement leaves the owner as it was.
RESET ROLE;
SELECT starql_register(:'probes' || ' ', 'probes', replace => true);
SELECT name, owner FROM starql.queries ORDER BY name;

-- Results that were kept cannot be taken over.
SET ROLE regress_colleague;
SELECT starql_unregister('own');
SET ROLE regress_modeller;
SELECT starql_register(:'probes', 'own');

-- A mapping that a role may not use fails only its queries that need it.
RESET ROLE;
SELECT starql_add_mapping('codes', ':probe{probe} :code {code} .', 'SELECT * FROM vault.codes');
GRANT SELECT ON readings TO PUBLIC;
SET ROLE regress_reader;
SELECT name, error FROM starql.mappings ORDER BY name;
SELECT p FROM probes_run() ORDER BY p;
SELECT bindings FROM starql_run(replace(:'probes', 'HAVING', 'WHERE { ?p :code ?c } HAVING'));

-- Row security applies to whoever runs the query.
RESET ROLE;
ALTER TABLE readings ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_team ON readings USING (team = current_user);
SET ROLE regress_reader;
SELECT p FROM probes_run();
SET ROLE regress_modeller;
SELECT p FROM probes_run();

-- Neither a temporary table nor search_path redirects a mapping or the extension's own SQL.
CREATE TEMPORARY TABLE readings AS
SELECT timestamptz '2024-03-01 00:00Z' AS ts, 99 AS probe, 0::float8 AS celsius;
CREATE FUNCTION never(text, text) RETURNS boolean LANGUAGE sql RETURN false;
CREATE OPERATOR public.= (LEFTARG = text, RIGHTARG = text, FUNCTION = never);
SET search_path = pg_temp, public, pg_catalog;
SELECT p FROM public.probes_run();
SELECT public.starql_drop('ontology', 'o');
RESET search_path;
DROP TABLE pg_temp.readings;

-- A mapping can be dropped by a role that may not use it.
SELECT starql_drop('mappings', 'codes');
SELECT starql_unregister('probes', drop_results => true);

RESET ROLE;
DROP OWNED BY regress_modeller, regress_colleague, regress_reader;
DROP ROLE regress_modeller, regress_colleague, regress_reader;
