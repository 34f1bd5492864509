\echo Use "CREATE EXTENSION starql" to load this file. \quit

-- A schema starql that someone else made is adopted only if the installer chose it.
DO $$
BEGIN
    IF pg_catalog.current_schema() OPERATOR(pg_catalog.<>) 'starql' THEN
        CREATE SCHEMA starql;
    END IF;
END
$$;

GRANT USAGE ON SCHEMA starql TO PUBLIC;

-- Private tables ----------------------------------------------------------------------------------
--
-- They hold source text and names, never OIDs, so that a dump restores them anywhere. Everyone
-- reads them; only the functions below write them, acting as their owner.

-- Every change updates this one row first. That serialises changes, and fails one whose
-- repeatable-read snapshot shows an older model.
CREATE TABLE starql.model_revision (
    revision bigint NOT NULL
);
INSERT INTO starql.model_revision VALUES (0);

CREATE TABLE starql.stored_prefixes (
    prefix text COLLATE "C" PRIMARY KEY,
    iri    text NOT NULL
);

-- In this table and the next, digest identifies (document, format, base) to the sessions' caches.
CREATE TABLE starql.stored_ontologies (
    name     text COLLATE "C" PRIMARY KEY,
    document text NOT NULL,
    format   text NOT NULL,
    base     text,
    digest   text NOT NULL
);

CREATE TABLE starql.stored_graphs (
    name     text COLLATE "C" PRIMARY KEY,
    document text NOT NULL,
    format   text NOT NULL,
    base     text,
    digest   text NOT NULL,
    size     bigint NOT NULL
);

-- The text of a mapping document is not kept, because it may hold a password.
CREATE TABLE starql.stored_mapping_documents (
    name        text COLLATE "C" PRIMARY KEY,
    prefixes    jsonb NOT NULL,
    base        text,
    search_path text NOT NULL
);

-- No foreign key: a parallel restore loads the two tables in either order. R2RML is translated to
-- targets and sources; joint marks the source that joins a child to its parent triples map.
CREATE TABLE starql.stored_mappings (
    document    text COLLATE "C",
    position    integer,
    name        text NOT NULL,
    target      text NOT NULL,
    source      text NOT NULL,
    time_column name,
    unique_key  name[],
    static      boolean NOT NULL,
    joint       boolean NOT NULL,
    PRIMARY KEY (document, position)
);

CREATE TABLE starql.stored_streams (
    name            text COLLATE "C" PRIMARY KEY,
    relation_schema name NOT NULL,
    relation_name   name NOT NULL,
    time_column     name NOT NULL,
    time_zone       text NOT NULL,
    time_unit       interval NOT NULL,
    order_column    name,
    iri             text UNIQUE,
    lateness        interval NOT NULL,
    idle_timeout    interval NOT NULL,
    track_changes   boolean NOT NULL,
    holds_rdf       boolean NOT NULL,
    UNIQUE (relation_schema, relation_name)
);

CREATE TABLE starql.stored_queries (
    name           text COLLATE "C" PRIMARY KEY,
    query          text NOT NULL,
    statement      text,
    params         jsonb NOT NULL,
    dialect        text NOT NULL,
    search_path    text NOT NULL,
    owner          name NOT NULL,
    result_schema  name NOT NULL,
    result_columns text NOT NULL,
    registered_at  timestamptz NOT NULL
);

-- The live run of each registered query. Here and in stored_changes, times and durations are
-- microseconds, times since the Unix epoch. Whoever moves a run on locks its row, and gives it a new
-- revision, by which a worker knows that its state is out of date.
CREATE TABLE starql.stored_runs (
    name          text COLLATE "C" PRIMARY KEY,
    revision      bigint NOT NULL DEFAULT pg_catalog.pg_current_xact_id()::text::bigint,
    started       boolean NOT NULL DEFAULT false,
    poll_interval bigint,
    retention     bigint,
    channel       text NOT NULL,
    began         bigint,
    checkpoint    bigint,
    watermark     bigint,
    origins       bigint[] NOT NULL DEFAULT '{}',
    counted_until bigint,
    rows_in       bigint NOT NULL DEFAULT 0,
    rows_out      bigint NOT NULL DEFAULT 0,
    late_rows     bigint NOT NULL DEFAULT 0,
    streams       text[] NOT NULL DEFAULT '{}',
    upstream      text[] NOT NULL DEFAULT '{}',
    sightings     jsonb NOT NULL DEFAULT '{}'
) WITH (fillfactor = 20);

-- What one transaction has changed in a stream, for one query: stretches of time and their rows.
-- With an empty stream, they are the times of results that a repair has still to reach.
CREATE TABLE starql.stored_changes (
    name   text COLLATE "C" NOT NULL,
    stream text COLLATE "C" NOT NULL,
    firsts bigint[] NOT NULL,
    lasts  bigint[] NOT NULL,
    counts bigint[] NOT NULL
);
CREATE INDEX ON starql.stored_changes (name);

-- Not dumped, so that a restored query waits until all its tables are back.
CREATE TABLE starql.run_permits (
    name   text COLLATE "C" PRIMARY KEY,
    ticket bigint NOT NULL
);

-- Not dumped, and not public: a message may quote a row.
CREATE TABLE starql.run_errors (
    name     text COLLATE "C" NOT NULL,
    "time"   timestamptz NOT NULL,
    sqlstate text NOT NULL,
    message  text NOT NULL,
    detail   text,
    hint     text
);
CREATE INDEX ON starql.run_errors (name, "time");

SELECT pg_catalog.pg_extension_config_dump('starql.stored_prefixes', '');
SELECT pg_catalog.pg_extension_config_dump('starql.stored_ontologies', '');
SELECT pg_catalog.pg_extension_config_dump('starql.stored_graphs', '');
SELECT pg_catalog.pg_extension_config_dump('starql.stored_mapping_documents', '');
SELECT pg_catalog.pg_extension_config_dump('starql.stored_mappings', '');
SELECT pg_catalog.pg_extension_config_dump('starql.stored_streams', '');
SELECT pg_catalog.pg_extension_config_dump('starql.stored_queries', '');
SELECT pg_catalog.pg_extension_config_dump('starql.stored_runs', '');
SELECT pg_catalog.pg_extension_config_dump('starql.stored_changes', '');

GRANT SELECT ON
    starql.stored_prefixes, starql.stored_ontologies, starql.stored_graphs,
    starql.stored_mapping_documents, starql.stored_mappings, starql.stored_streams,
    starql.stored_queries, starql.stored_runs, starql.stored_changes
TO PUBLIC;

-- The model ---------------------------------------------------------------------------------------

CREATE FUNCTION starql_set_prefix(prefix text, iri text)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_set_prefix IS 'declare a prefix for queries and mapping targets';

CREATE FUNCTION starql_load_ontology(name text, document text, format text = 'auto', base text = NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_load_ontology(text, text, text, text)
IS 'load or replace an ontology; returns the number of axioms in use';

CREATE FUNCTION starql_load_ontology(name text, document bytea, format text = 'auto', base text = NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_load_ontology(text, bytea, text, text)
IS 'load or replace an ontology from bytes; returns the number of axioms in use';

CREATE FUNCTION starql_load_graph(name text, document text, format text = 'auto', base text = NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_load_graph(text, text, text, text)
IS 'load or replace a graph of static facts; returns the number of triples';

CREATE FUNCTION starql_load_graph(name text, document bytea, format text = 'auto', base text = NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_load_graph(text, bytea, text, text)
IS 'load or replace a graph of static facts from bytes; returns the number of triples';

CREATE FUNCTION starql_load_mappings(name text, document text, format text = 'auto', base text = NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_load_mappings(text, text, text, text)
IS 'load or replace an .obda or R2RML document; returns the number of mappings or triples maps';

CREATE FUNCTION starql_load_mappings(name text, document bytea, format text = 'auto', base text = NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_load_mappings(text, bytea, text, text)
IS 'load or replace an .obda or R2RML document from bytes; returns the number of mappings or triples maps';

CREATE FUNCTION starql_add_mapping(
    name text, target text, source text,
    time_column name = NULL, unique_key name[] = NULL, static boolean = false)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_add_mapping IS 'add or replace one mapping from SQL rows to triples';

CREATE FUNCTION starql_create_stream(
    name text, relation regclass = NULL, time_column name = NULL,
    time_zone text = 'UTC', time_unit interval = '1 second', order_column name = NULL,
    iri text = NULL, lateness interval = '5 seconds', idle_timeout interval = '1 minute',
    track_changes boolean = false)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_create_stream IS 'declare a table or view with a time column as a stream';

CREATE FUNCTION starql_create_rdf_stream(
    name text, iri text = NULL, lateness interval = '5 seconds', idle_timeout interval = '1 minute')
RETURNS regclass LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_create_rdf_stream IS 'create a stream of triples; returns its table';

-- It needs INSERT on the stream's table, and no grant of its own.
CREATE FUNCTION starql_push(stream text, document text, at timestamptz = now(), format text = 'auto')
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_push IS 'append a document to an RDF stream; returns the number of triples';

CREATE FUNCTION starql_drop(kind text, name text, if_exists boolean = false)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_drop IS 'remove a prefix, ontology, mappings, graph or stream';

CREATE FUNCTION starql_register(
    query text, name text = NULL, replace boolean = false,
    params jsonb = '{}', dialect text = 'auto')
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_register
IS 'name a query, and create its result table and its typed function; returns the name';

CREATE FUNCTION starql_unregister(name text, if_exists boolean = false, drop_results boolean = false)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_unregister IS 'remove a registered query and its typed function';

REVOKE EXECUTE ON FUNCTION
    starql_set_prefix,
    starql_load_ontology(text, text, text, text), starql_load_ontology(text, bytea, text, text),
    starql_load_graph(text, text, text, text), starql_load_graph(text, bytea, text, text),
    starql_load_mappings(text, text, text, text), starql_load_mappings(text, bytea, text, text),
    starql_add_mapping, starql_create_stream, starql_create_rdf_stream, starql_drop,
    starql_register, starql_unregister
FROM PUBLIC;

-- Queries -----------------------------------------------------------------------------------------
--
-- They start parallel workers of their own, so they cannot be part of a parallel plan.

CREATE FUNCTION starql_run(
    query text, since timestamptz = NULL, until timestamptz = NULL, params jsonb = '{}',
    terms boolean = false, dialect text = 'auto')
RETURNS TABLE("time" timestamptz, bindings jsonb)
LANGUAGE c STABLE PARALLEL UNSAFE AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_run IS 'evaluate a query over stored data';

CREATE FUNCTION starql_run_as(
    row_type anyelement, query text, since timestamptz = NULL, until timestamptz = NULL,
    params jsonb = '{}', dialect text = 'auto')
RETURNS SETOF anyelement
LANGUAGE c STABLE PARALLEL UNSAFE AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_run_as IS 'evaluate a query into the columns of a row type';

CREATE FUNCTION starql_validate(query text, params jsonb = '{}', dialect text = 'auto')
RETURNS TABLE(severity text, line integer, col integer, message text, hint text, sqlstate text)
LANGUAGE c STABLE PARALLEL UNSAFE AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_validate IS 'list the errors and warnings of a query';

CREATE FUNCTION starql_explain(
    query text, since timestamptz = NULL, until timestamptz = NULL,
    run boolean = false, format text = 'text', params jsonb = '{}', dialect text = 'auto')
RETURNS SETOF text
LANGUAGE c STABLE PARALLEL UNSAFE AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_explain IS 'show the rewriting, the SQL and the operators of a query';

CREATE FUNCTION starql_translate(
    query text, target text, since timestamptz = NULL, until timestamptz = NULL,
    params jsonb = '{}', dialect text = 'auto')
RETURNS text
LANGUAGE c STABLE PARALLEL UNSAFE AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_translate IS 'a STARQL query as one SELECT for PostgreSQL or Spark';

CREATE FUNCTION starql_check_consistency(since timestamptz = NULL, until timestamptz = NULL)
RETURNS TABLE("time" timestamptz, axiom text, witness jsonb)
LANGUAGE c STABLE PARALLEL UNSAFE AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_check_consistency IS 'list the facts that contradict an axiom';

CREATE FUNCTION starql_export_rdf(inferred boolean = false)
RETURNS SETOF text LANGUAGE c STABLE PARALLEL UNSAFE AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_export_rdf IS 'all facts as N-Quads, one a row';

CREATE FUNCTION starql_bootstrap_mappings(relation regclass, base text)
RETURNS text LANGUAGE c STABLE PARALLEL UNSAFE AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_bootstrap_mappings IS 'an .obda document for a relation, to edit or load';

CREATE FUNCTION starql_version()
RETURNS text LANGUAGE c STABLE PARALLEL SAFE AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_version IS 'the version of the loaded library';

-- Live queries ------------------------------------------------------------------------------------
--
-- Each is for a query's owner, and acts with that role's rights.

CREATE FUNCTION starql_start(name text, since timestamptz = NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_start IS 'keep the result table of a registered query current';

CREATE FUNCTION starql_stop(name text)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_stop IS 'pause a live query at its checkpoint';

CREATE FUNCTION starql_step(name text, until timestamptz = NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_step IS 'run one cycle of a query in this transaction; returns the rows written';

CREATE FUNCTION starql_refresh(name text, since timestamptz, until timestamptz)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_refresh IS 'compute a range of a result table anew; returns the rows written';

CREATE FUNCTION starql_alter_query(
    name text, poll_interval interval = NULL, retention interval = NULL,
    notify_channel text = NULL, owner regrole = NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_alter_query IS 'change how a registered query runs live, or its owner';

CREATE FUNCTION starql_resume_all()
RETURNS integer LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION starql_resume_all IS 'give workers to the started queries after a restore or a restart';

CREATE FUNCTION starql.note_change()
RETURNS trigger LANGUAGE c AS 'MODULE_PATHNAME', 'starql_note_change';
COMMENT ON FUNCTION starql.note_change IS 'the trigger of a stream with track_changes';

-- Views -------------------------------------------------------------------------------------------

CREATE FUNCTION starql.analyse_ontologies()
RETURNS TABLE(name text, axioms bigint, iri text, version_iri text, imports text[], missing_imports text[])
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'starql_analyse_ontologies';
COMMENT ON FUNCTION starql.analyse_ontologies IS 'the computed columns of starql.ontologies';

CREATE FUNCTION starql.list_ignored_axioms()
RETURNS TABLE(ontology text, axiom text, reason text)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'starql_list_ignored_axioms';
COMMENT ON FUNCTION starql.list_ignored_axioms IS 'the rows of starql.ignored_axioms';

CREATE FUNCTION starql.list_vocabulary()
RETURNS TABLE(iri text, kind text, datatype text, mappings text[])
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'starql_list_vocabulary';
COMMENT ON FUNCTION starql.list_vocabulary IS 'the rows of starql.vocabulary';

CREATE FUNCTION starql.analyse_mappings()
RETURNS TABLE(document text, "position" integer, stream text, error text)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'starql_analyse_mappings';
COMMENT ON FUNCTION starql.analyse_mappings IS 'the computed columns of starql.mappings';

CREATE FUNCTION starql.count_cache_use()
RETURNS TABLE(mappings_analysed bigint, plans_made bigint, plans_reused bigint, plans_kept bigint)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'starql_count_cache_use';
COMMENT ON FUNCTION starql.count_cache_use IS 'the row of starql.session_cache';

CREATE FUNCTION starql.worker_reports()
RETURNS TABLE(name text, pid integer, revision bigint, state text, watermark bigint,
              waiting_for text, state_bytes bigint)
LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME', 'starql_worker_reports';
COMMENT ON FUNCTION starql.worker_reports IS 'what the workers of this database say of their queries';

CREATE FUNCTION starql.list_progress()
RETURNS TABLE(pid integer, query text, pulses_done bigint, pulses_total bigint, rows_read bigint)
LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME', 'starql_list_progress';
COMMENT ON FUNCTION starql.list_progress IS 'the rows of starql.progress';

CREATE FUNCTION starql.clock()
RETURNS timestamptz LANGUAGE c AS 'MODULE_PATHNAME', 'starql_clock';
COMMENT ON FUNCTION starql.clock IS 'the time that live queries go by';

CREATE VIEW starql.prefixes AS
SELECT prefix, iri FROM starql.stored_prefixes;
COMMENT ON VIEW starql.prefixes IS 'the declared prefixes';

CREATE VIEW starql.ontologies AS
SELECT o.name, a.axioms, o.format, o.base, o.document, a.iri, a.version_iri, a.imports, a.missing_imports
FROM starql.stored_ontologies o JOIN starql.analyse_ontologies() a ON a.name = o.name;
COMMENT ON VIEW starql.ontologies IS 'the loaded ontologies';

CREATE VIEW starql.graphs AS
SELECT name, size AS triples, format, base, document FROM starql.stored_graphs;
COMMENT ON VIEW starql.graphs IS 'the loaded graphs of static facts';

-- Looking a relation up in pg_class needs no right on its schema, as to_regclass does.
CREATE VIEW starql.relations AS
SELECT CASE n.oid WHEN pg_catalog.pg_my_temp_schema() THEN 'pg_temp' ELSE n.nspname END AS schema,
       c.relname AS name, c.oid::pg_catalog.regclass AS relation
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace;
COMMENT ON VIEW starql.relations IS 'resolves the relation names of the private tables';

CREATE VIEW starql.streams AS
SELECT s.name, r.relation, time_column, time_zone, time_unit, order_column, iri,
       lateness, idle_timeout, track_changes, holds_rdf
FROM starql.stored_streams s
LEFT JOIN starql.relations r ON r.schema = s.relation_schema AND r.name = s.relation_name;
COMMENT ON VIEW starql.streams IS 'the declared streams; relation is null if it no longer exists';

CREATE VIEW starql.mappings AS
SELECT m.name, m.document, target, source, time_column, unique_key, static, search_path,
       stream, error
FROM starql.stored_mappings m
JOIN starql.stored_mapping_documents d ON d.name = m.document
LEFT JOIN starql.analyse_mappings() a ON a.document = m.document AND a.position = m.position;
COMMENT ON VIEW starql.mappings
IS 'the mappings, the stream that each belongs to, and why the current role cannot use it';

CREATE VIEW starql.queries AS
SELECT q.name, query, params, dialect, owner, r.relation AS result_table, registered_at,
       pg_catalog.justify_hours(poll_interval * interval '1 microsecond') AS poll_interval,
       pg_catalog.justify_hours(retention * interval '1 microsecond') AS retention,
       nullif(channel, '') AS notify_channel
FROM starql.stored_queries q
LEFT JOIN starql.stored_runs USING (name)
LEFT JOIN starql.relations r ON r.schema = q.result_schema AND r.name = q.name;
COMMENT ON VIEW starql.queries IS 'the registered queries';

CREATE VIEW starql.query_errors WITH (security_barrier) AS
SELECT name, "time", sqlstate, message, detail, hint
FROM starql.run_errors JOIN starql.stored_queries q USING (name)
WHERE pg_catalog.pg_has_role('pg_read_all_stats', 'USAGE') OR EXISTS (
    SELECT FROM pg_catalog.pg_roles WHERE rolname = q.owner AND pg_catalog.pg_has_role(oid, 'USAGE'));
COMMENT ON VIEW starql.query_errors IS 'the latest errors of the current role''s live queries';

-- A worker's watermark counts only if the statement also sees the results that go with it.
CREATE VIEW starql.query_status AS
SELECT r.name,
       CASE WHEN r.started THEN coalesce(w.state, 'no_worker') ELSE 'stopped' END AS state,
       w.pid, m.watermark, starql.clock() - m.watermark AS lag,
       CASE WHEN NOT r.started THEN NULL
            WHEN w.pid IS NOT NULL THEN w.waiting_for
            WHEN p.name IS NULL THEN 'starql_resume_all(), because it was restored from a dump'
            ELSE 'a worker: check starql.max_live_workers and max_worker_processes, '
                 'and after a restart call starql_resume_all()' END AS waiting_for,
       r.rows_in, r.rows_out, r.late_rows, coalesce(w.state_bytes, 0) AS state_bytes,
       (SELECT message FROM starql.query_errors e
        WHERE e.name = r.name AND w.state = 'retrying' ORDER BY "time" DESC LIMIT 1) AS last_error
FROM starql.stored_runs r
LEFT JOIN starql.run_permits p USING (name)
LEFT JOIN starql.worker_reports() w ON w.name = p.name
CROSS JOIN LATERAL (
    SELECT timestamptz 'epoch' + interval '1 microsecond' * CASE
        WHEN w.revision = r.revision THEN w.watermark
        WHEN r.watermark IS NOT NULL THEN least(r.watermark, r.checkpoint) END AS watermark) m;
COMMENT ON VIEW starql.query_status IS 'how far each registered query has come, and what it waits for';

CREATE VIEW starql.progress AS
SELECT pid, query, pulses_done, pulses_total, rows_read FROM starql.list_progress();
COMMENT ON VIEW starql.progress IS 'how far each historic run in this database has come';

CREATE VIEW starql.ignored_axioms AS
SELECT ontology, axiom, reason FROM starql.list_ignored_axioms();
COMMENT ON VIEW starql.ignored_axioms IS 'the axioms that lie outside OWL 2 QL';

CREATE VIEW starql.vocabulary AS
SELECT iri, kind, datatype, mappings FROM starql.list_vocabulary();
COMMENT ON VIEW starql.vocabulary
IS 'the classes and properties, and the mappings that supply each directly or by inference';

CREATE VIEW starql.session_cache AS
SELECT mappings_analysed, plans_made, plans_reused, plans_kept FROM starql.count_cache_use();
COMMENT ON VIEW starql.session_cache IS 'how often this session has analysed mappings and planned queries';

GRANT SELECT ON
    starql.prefixes, starql.ontologies, starql.graphs, starql.streams, starql.mappings,
    starql.queries, starql.query_errors, starql.query_status, starql.ignored_axioms, starql.vocabulary,
    starql.progress, starql.session_cache
TO PUBLIC;
