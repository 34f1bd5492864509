-- What a user sees of all that before.sql has stored.
SELECT prefix, iri FROM starql.prefixes ORDER BY prefix;
SELECT name, axioms, format, base, document FROM starql.ontologies ORDER BY name;
SELECT name, triples, format, base, document FROM starql.graphs ORDER BY name;
SELECT name, relation, time_column, time_zone, time_unit, order_column, iri, lateness, idle_timeout,
       track_changes, holds_rdf FROM starql.streams ORDER BY name;
SELECT name, document, target, source, time_column, unique_key, static, search_path, stream, error
FROM starql.mappings ORDER BY name;
SELECT name, query, params, dialect, owner, result_table, registered_at, poll_interval, retention,
       notify_channel FROM starql.queries ORDER BY name;
SELECT name, state = 'stopped', rows_out, late_rows FROM starql.query_status ORDER BY name;
SELECT has_function_privilege('analyst', oid, 'EXECUTE') FROM pg_proc WHERE proname = 'starql_register';
SELECT * FROM rising ORDER BY time, sensor;
SELECT * FROM hot ORDER BY time, args;
SELECT * FROM rising_run() ORDER BY time, sensor;
SELECT * FROM limited_run();
SELECT * FROM starql_run('SELECT ?text { ?note <urn:says> ?text }');
