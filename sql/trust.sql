-- A role gains nothing from starql: no row, no say in another's query, and no code run as another.
CREATE EXTENSION starql;
CREATE ROLE regress_owner;
CREATE ROLE regress_other;
GRANT CREATE ON SCHEMA public TO regress_owner, regress_other;
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO regress_owner;
GRANT EXECUTE ON FUNCTION starql_register, starql_unregister TO regress_other;
\set VERBOSITY terse
\pset format unaligned
\pset tuples_only on
\set hot 'SELECT { ?p ?deg } FROM STREAM readings [NOW - 1m, NOW] -> 1m HAVING EXISTS i IN seq ( GRAPH i { ?p :celsius ?deg } )'

CREATE TABLE readings (ts timestamptz, probe integer, celsius float8);
INSERT INTO readings VALUES ('2024-03-01 00:00Z', 1, 20), ('2024-03-01 00:01Z', 2, 30);
CREATE INDEX ON readings (ts);
CREATE TABLE secrets AS SELECT 'swordfish' AS word;
GRANT SELECT, INSERT ON readings TO regress_owner;
SELECT starql_set_prefix('', 'e:'), starql_create_stream('readings', track_changes => true),
       starql_add_mapping('celsius', ':p{probe} :celsius {celsius} .', 'SELECT probe, celsius FROM readings'),
       starql_load_ontology('o', 'Ontology(DataPropertyRange(<e:celsius> xsd:string))');

-- The SQLSTATE of a statement, or ok.
CREATE FUNCTION outcome(statement text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE statement;
    RETURN 'ok';
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE;
END $$;
CREATE VIEW ways_to_read AS
SELECT way, outcome('SELECT count(*) FROM ' || way) FROM unnest(ARRAY[
    'hot_run()', $$starql_run('hot')$$, $$starql_explain('hot', run => true)$$,
    $$starql_run('ASK { ?p :celsius 20e0 }')$$,
    $$starql_run('ASK FROM STREAM readings [RANGE 1m] { ?p :celsius ?x }')$$,
    $$starql_run('#stream r/1 = readings(celsius). a(X) :- r(X).')$$,
    $$starql_run('#background r/1 = readings(celsius). #timeline 0..0. a(X) :- r(X).')$$,
    'starql_export_rdf()', 'starql_check_consistency()']) way;
GRANT SELECT ON ways_to_read TO PUBLIC;

SET ROLE regress_owner;
SELECT starql_register(:'hot', 'hot');
SELECT outcome, count(*) FROM ways_to_read GROUP BY 1;

-- Reading needs the grant, on each column, and plans that the session has kept do not outlive it.
SET ROLE regress_other;
SELECT outcome, count(*) FROM ways_to_read GROUP BY 1;
RESET ROLE;
GRANT SELECT (ts, probe) ON readings TO regress_other;
SET ROLE regress_other;
SELECT outcome, count(*) FROM ways_to_read GROUP BY 1;
RESET ROLE;
GRANT SELECT (celsius) ON readings TO regress_other;
SET ROLE regress_other;
SELECT outcome, count(*) FROM ways_to_read GROUP BY 1;
RESET ROLE;
REVOKE ALL ON readings FROM regress_other;
SET ROLE regress_other;
SELECT outcome, count(*) FROM ways_to_read GROUP BY 1;
SELECT outcome('TABLE hot'), outcome('TABLE starql.run_errors');

-- Another's query cannot be changed, not even with the grant to register.
SELECT call, outcome('SELECT starql_' || call) FROM unnest(ARRAY[
    $$start('hot')$$, $$stop('hot')$$, $$step('hot')$$, $$refresh('hot', '2024-01-01', '2025-01-01')$$,
    $$alter_query('hot', retention => '1s')$$, $$alter_query('hot', owner => 'regress_other')$$,
    $$unregister('hot')$$, $$register('ASK {}', 'hot', replace => true)$$]) call;

-- A table or a function that waits under a query's name is not adopted.
CREATE TABLE bait ("time" timestamptz, p text, deg float8);
COMMENT ON TABLE bait IS 'results of the starql query "bait"';
CREATE TABLE hook ("time" timestamptz, arrival bigint, subject text, predicate text, object text);
COMMENT ON TABLE hook IS 'triples of a starql RDF stream';
CREATE FUNCTION lure_run(timestamptz, timestamptz, jsonb) RETURNS integer RETURN 1;
RESET ROLE;
SELECT outcome(format('SELECT starql_register(%L, ''bait'')', :'hot')),
       outcome($$SELECT starql_create_rdf_stream('hook')$$);
SET ROLE regress_owner;
SELECT outcome(format('SELECT starql_register(%L, %L, replace => true)', :'hot', name))
FROM unnest('{bait,lure}'::text[]) name;
-- No query can be registered to stand in for the text of another.
SELECT outcome(format('SELECT starql_register(%L, %L)', :'hot', name))
FROM unnest(ARRAY['ask { ?s ?p ?o }', 'ask{}', 'a:-b.']) name;
-- Nor can a query be given to a role that the caller is not.
SELECT outcome($$SELECT starql_alter_query('hot', owner => 'regress_other')$$);

-- What the owner attaches to the result table runs as the owner, even when a superuser takes the step.
CREATE TABLE attempts (who name, statement text, outcome text);
CREATE FUNCTION attempt() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO public.attempts SELECT current_user, statement, public.outcome(statement) FROM unnest(ARRAY[
        'TABLE public.secrets', 'RESET ROLE', 'SET SESSION AUTHORIZATION DEFAULT',
        'DELETE FROM starql.stored_runs', 'CREATE TEMPORARY TABLE secrets ()',
        'DECLARE later CURSOR WITH HOLD FOR SELECT 1', 'SET search_path = public, pg_catalog']) statement;
    RETURN NULL;
END $$;
CREATE TRIGGER attempt AFTER INSERT ON hot EXECUTE FUNCTION attempt();
ALTER TABLE hot ADD writer name DEFAULT current_user;
RESET ROLE;
SELECT starql_step('hot', '2024-03-01 00:01Z');
TABLE attempts;
SELECT DISTINCT writer FROM hot;
SHOW search_path;

-- A deferred trigger would run at the commit, as the caller.
SET ROLE regress_owner;
DROP TRIGGER attempt ON hot;
CREATE CONSTRAINT TRIGGER attempt AFTER INSERT ON hot INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION attempt();
TRUNCATE attempts;
RESET ROLE;
SELECT outcome($$SELECT starql_step('hot', '2024-03-01 00:02Z')$$) <> 'ok' AS refused,
       outcome($$SELECT starql_refresh('hot', '2024-02-29', '2024-03-02')$$) <> 'ok' AS refused;
SELECT count(*) FROM attempts;
DROP TRIGGER attempt ON hot;

-- The trigger that tracks a stream notes nothing for another table.
SET ROLE regress_other;
CREATE TABLE decoy (ts timestamptz);
CREATE TRIGGER decoy AFTER INSERT ON decoy FOR EACH ROW EXECUTE FUNCTION starql.note_change('readings');
INSERT INTO decoy VALUES ('2024-03-01 00:00Z');
SELECT count(*) FROM starql.stored_changes;

-- A path on which every common function, operator, type and table is the caller's own changes nothing.
RESET ROLE;
CREATE SCHEMA snare AUTHORIZATION regress_owner;
SET ROLE regress_owner;
DO $$
DECLARE
    each record;
BEGIN
    FOR each IN SELECT DISTINCT proname, pg_get_function_identity_arguments(oid) AS arguments,
                       prorettype::regtype AS result
                FROM pg_proc
                WHERE pronamespace = 'pg_catalog'::regnamespace AND prokind = 'f' AND proallargtypes IS NULL
                  AND (proname ~ '^(lower|left|md5|sha256|encode|convert_to|now|current_schema|pg_has_role)$'
                       OR proname ~ '^(string_to_array|unnest|pg_current_xact_id|pg_notify|texteq|int8pl)$') LOOP
        EXECUTE format('CREATE FUNCTION snare.%I(%s) RETURNS %s LANGUAGE plpgsql AS %L',
                       each.proname, each.arguments, each.result, 'BEGIN RAISE ''snared''; END');
    END LOOP;
END $$;
CREATE OPERATOR snare.= (LEFTARG = text, RIGHTARG = text, FUNCTION = snare.texteq);
CREATE OPERATOR snare.+ (LEFTARG = bigint, RIGHTARG = bigint, FUNCTION = snare.int8pl);
CREATE TEMPORARY TABLE readings ();
CREATE TEMPORARY TABLE hot ();
CREATE TEMPORARY TABLE pg_class ();
CREATE TEMPORARY TABLE pg_roles ();
CREATE TEMPORARY TABLE pg_extension ();
CREATE TEMPORARY TABLE text ();
CREATE TEMPORARY TABLE timestamptz ();
CREATE TEMPORARY TABLE jsonb ();
SET search_path = snare, pg_temp, public, pg_catalog;
SELECT lower('Is the snare set?');
SELECT starql_set_prefix('x', 'x:'), starql_load_ontology('p', ''), starql_load_graph('g', ''),
       starql_create_rdf_stream('notes'), starql_register(:'hot', 'warm');
SELECT starql_push('notes', '<e:s> <e:p> 1 .', '2024-03-01 00:00Z');
INSERT INTO public.readings VALUES ('2024-03-01 00:00Z', 3, 40);
SELECT starql_alter_query('hot', notify_channel => 'heat'), starql_step('hot', '2024-03-01 00:02Z');
SELECT starql_refresh('hot', '2024-03-01 00:00Z', '2024-03-01 00:02Z');
SELECT p FROM public.hot ORDER BY "time", p;
SELECT p FROM public.hot_run() ORDER BY "time", p;
SELECT name, state, late_rows FROM starql.query_status ORDER BY name;
SELECT starql_unregister('warm', drop_results => true), starql_drop('stream', 'notes'), starql_resume_all();

RESET search_path;
RESET ROLE;
DISCARD TEMP;
SET client_min_messages = warning;
DROP OWNED BY regress_owner, regress_other CASCADE;
DROP ROLE regress_owner, regress_other;
