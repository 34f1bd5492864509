-- starql_bootstrap_mappings: its documents load unedited, whatever the names are.
CREATE EXTENSION starql;
\pset format unaligned
\pset tuples_only on

CREATE TABLE site (id integer PRIMARY KEY, gone text, code text UNIQUE);
ALTER TABLE site DROP COLUMN gone;
CREATE TABLE pump (hall text NOT NULL, n integer NOT NULL, site bigint REFERENCES site,
                   supplier text REFERENCES site (code), UNIQUE (hall, n));
INSERT INTO site VALUES (1, 'KI');
INSERT INTO pump VALUES ('A/1', 7, 1, 'KI'), ('B', 8, NULL, NULL);
SELECT starql_bootstrap_mappings('pump', 'http://example.org/');

CREATE FUNCTION facts(relation regclass, base text = 'urn:') RETURNS SETOF text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM starql_load_mappings('m', starql_bootstrap_mappings(relation, base));
    RETURN QUERY SELECT regexp_replace(quad, 'http://www.w3.org/[^#]*#', '', 'g') FROM starql_export_rdf() AS quad;
END $$;
SELECT facts('pump');
SELECT facts('site', 'http://example.org/ns#');

CREATE SCHEMA "other; ""Schema""";
CREATE TABLE "other; ""Schema""".U&"Odd {table}\000A\000A]]." (
    U&"key\000D\000A;\\" text PRIMARY KEY, "{x}" integer, "X" integer, x integer, "a ""b""\" integer, U&"\00A0é." integer,
    column1 text REFERENCES "other; ""Schema""".U&"Odd {table}\000A\000A]].");
INSERT INTO "other; ""Schema""".U&"Odd {table}\000A\000A]]." VALUES ('k', 1, 2, 3, 4, 5, 'k');
SELECT facts(oid) FROM pg_class WHERE relname LIKE 'Odd {table}%' AND relkind = 'r';

-- Without a key each row is a blank node. In a view, equal rows are one.
CREATE TABLE notes ("row" text, site integer REFERENCES site);
INSERT INTO notes VALUES ('a', 1), ('a', 1), (NULL, NULL);
CREATE VIEW all_notes AS TABLE notes;
CREATE TABLE nothing ();
INSERT INTO nothing DEFAULT VALUES;
SELECT relation, count(DISTINCT split_part(fact, ' ', 1)) AS nodes, count(*) AS triples
FROM unnest('{notes, all_notes, nothing}'::regclass[]) AS relation, facts(relation) AS fact
GROUP BY relation ORDER BY relation::text;

-- The foreign key to a partitioned table is one link.
CREATE TABLE parts (id integer PRIMARY KEY) PARTITION BY LIST (id);
CREATE TABLE other_parts PARTITION OF parts DEFAULT;
CREATE TABLE uses (part integer REFERENCES parts);
SELECT starql_load_mappings('m', starql_bootstrap_mappings('uses', 'urn:'));

-- All mappings of a stream's relation are temporal, even one that joins it to itself.
CREATE TABLE events (ts timestamptz, id integer UNIQUE, cause integer REFERENCES events (id),
                     site text REFERENCES site (code));
INSERT INTO events VALUES ('2024-03-01 00:00Z', 1, NULL, 'KI'), ('2024-03-01 00:01Z', 2, 1, 'KI');
SELECT starql_create_stream('events');
SELECT starql_load_mappings('m', starql_bootstrap_mappings('events', 'urn:'));
SELECT name, stream FROM starql.mappings ORDER BY name COLLATE "C";
SELECT bindings FROM starql_run('SELECT ?id ?site FROM events [NOW, NOW] -> 1m HAVING EXISTS i IN seq ( GRAPH i {
    ?e <urn:events#id> ?id ; <urn:events#ref-cause> ?c ; <urn:events#ref-site> ?site } )');

CREATE ROLE regress_starql_bootstrapper;
SET ROLE regress_starql_bootstrapper;
SELECT starql_bootstrap_mappings('all_notes', 'urn:');
RESET ROLE;
DROP ROLE regress_starql_bootstrapper;

\set VERBOSITY terse
SELECT starql_bootstrap_mappings('site_pkey', 'urn:');
SELECT starql_bootstrap_mappings(NULL, 'urn:');
SELECT starql_bootstrap_mappings('site', 'relative/');

DROP FUNCTION facts;
DROP EXTENSION starql;
