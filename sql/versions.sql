-- What later versions of PostgreSQL have added. An earlier one does the nearest that it can.
CREATE EXTENSION starql;
\pset format unaligned
\pset tuples_only on
\set VERBOSITY terse
CREATE PROCEDURE since(version integer, statement text, otherwise text = 'SELECT') LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE CASE WHEN current_setting('server_version_num')::integer >= version * 10000
                 THEN statement ELSE otherwise END;
END $$;
CREATE TABLE readings (ts timestamptz, probe integer UNIQUE);
INSERT INTO readings VALUES ('2024-03-01 00:00Z', 1), ('2024-03-01 00:00Z', NULL);

-- A constraint that older rows need not meet promises nothing.
CALL since(18, 'ALTER TABLE readings ADD NOT NULL probe NOT VALID');
SELECT starql_create_stream('readings'), starql_add_mapping('probes', '<e:{probe}> a <e:Probe> .', 'TABLE readings');
SELECT bindings FROM starql_run('SELECT * { ?probe a <e:Probe> }');
SELECT starql_bootstrap_mappings('readings', 'e:') LIKE '%probe={probe}%' AS takes_it_for_a_key;

-- A trigger cannot see a virtual column.
CREATE TABLE counters (seconds bigint);
CALL since(18, 'ALTER TABLE counters ADD ts bigint GENERATED ALWAYS AS (seconds + 1) VIRTUAL');
CALL since(18, $$DO $tracking$ BEGIN
    PERFORM starql_create_stream('counters', time_column => 'ts', track_changes => true);
    RAISE 'accepted';
EXCEPTION WHEN invalid_parameter_value THEN END $tracking$ $$);

-- A live query knows the views that it reads, though the rewriter has replaced them.
CREATE TEMPORARY VIEW chosen AS SELECT n FROM generate_series(1, 2) n;
SELECT starql_add_mapping('chosen', '<e:{n}> a <e:Chosen> .', 'TABLE chosen');
SELECT starql_register('SELECT { ?p } FROM STREAM readings [NOW - 1m, NOW] -> 1m WHERE { ?p a <e:Chosen> }
                        HAVING EXISTS i IN seq ( GRAPH i { ?p a <e:Probe> } )', 'seen');
SELECT starql_start('seen');

CALL since(17, $$SELECT starql_alter_query('seen', retention => 'infinity')$$,
           $$SELECT starql_alter_query('seen', retention => '400000 days')$$);

-- A role that inherits from another, but may not become it, cannot give it a query.
CREATE ROLE regress_junior;
CREATE ROLE regress_senior;
CALL since(16, 'GRANT regress_senior TO regress_junior WITH SET FALSE');
SELECT starql_alter_query('seen', owner => 'regress_junior');
DROP FUNCTION seen_run;
DROP TABLE seen;
SET ROLE regress_junior;
SELECT starql_alter_query('seen', owner => 'regress_senior');
RESET ROLE;
DROP ROLE regress_junior, regress_senior;
