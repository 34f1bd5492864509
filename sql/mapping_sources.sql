-- Sources of every shape give the rows that PostgreSQL itself gives, and belong to the right stream.
CREATE EXTENSION starql;
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never

CREATE TABLE site (id integer PRIMARY KEY, city varchar(20) NOT NULL);
CREATE TABLE probe (gone text, id integer PRIMARY KEY, name text, site bigint REFERENCES site);
ALTER TABLE probe DROP COLUMN gone;
CREATE TABLE readings (ts timestamptz NOT NULL, probe integer, celsius integer);
CREATE TABLE alarms (ts timestamptz NOT NULL, probe integer);
CREATE VIEW warm AS SELECT * FROM readings WHERE celsius > 15;
INSERT INTO site VALUES (1, 'Lübeck'), (2, 'Oslo');
INSERT INTO probe VALUES (1, 'inlet', 1), (2, 'outlet', 1), (3, NULL, NULL);
INSERT INTO readings VALUES ('2024-03-01 00:00Z', 1, 10), ('2024-03-01 00:01Z', 2, 20),
                            ('2024-03-01 00:02Z', 4, 30);
INSERT INTO alarms VALUES ('2024-03-01 00:01Z', 2);
SELECT starql_set_prefix('', 'urn:'), starql_create_stream('readings'),
       starql_create_stream('alarms');
SELECT starql_add_mapping('clock', ':clock :shows {celsius} .', 'SELECT celsius FROM readings');

-- What `pattern` binds ?k and ?v to, with the minutes at which it does; none if at all three.
CREATE FUNCTION answers(pattern text = '?k :value ?v') RETURNS text LANGUAGE sql AS $$
    SELECT coalesce(string_agg(k || '=' || v || replace(minutes, '@012', ''), ' ' ORDER BY k, v), '')
    FROM (SELECT substr(bindings->>'k', 5) COLLATE "C" AS k, bindings->>'v' COLLATE "C" AS v,
                 '@' || string_agg(extract(minute FROM time)::text, '' ORDER BY time) AS minutes
          FROM public.starql_run(format('SELECT { ?k ?v } FROM STREAM readings [NOW, NOW] -> 1m
                                         HAVING EXISTS i IN seq ( GRAPH i { %s } )', pattern))
          GROUP BY 1, 2) AS facts
$$;

CREATE FUNCTION mapped(source text, time_column name = NULL, static boolean = false,
                       target text = ':{k} :value {v} .') RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM starql_add_mapping('m', target, source, time_column, static => static);
    RETURN (SELECT coalesce(stream, 'static') FROM starql.mappings WHERE name = 'm')
           || ': ' || answers();
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;

-- Static sources, each against its own result.
CREATE FUNCTION direct(source text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text;
BEGIN
    EXECUTE format('SELECT string_agg(DISTINCT (k || ''='' || v) COLLATE "C", '' '') FROM (%s) s',
                   source) INTO result;
    RETURN 'static: ' || result;
END $$;

CREATE SCHEMA "we ""$1"" ird";
CREATE TABLE "we ""$1"" ird"."t1; --" ("a""; DROP TABLE site; --" integer, "$1" text, "t1.{v}" text);
INSERT INTO "we ""$1"" ird"."t1; --" VALUES (1, $x$'$1' \ "t1".x %s {}$x$, '?'), (2, '$2', '/*');
CREATE TYPE mood AS ENUM ('calm', 'tense');
CREATE FUNCTION twice(integer) RETURNS integer LANGUAGE sql IMMUTABLE RETURN 2 * $1;
CREATE OPERATOR !! (FUNCTION = twice, RIGHTARG = integer);

SELECT answer, answer = direct(source) FROM unnest(ARRAY[
    'SELECT id AS k, name AS v FROM probe',
    'SELECT p.id AS k, city AS v FROM probe p, site s WHERE p.site = s.id AND name <> ''inlet''',
    'SELECT id AS k, city::text AS v FROM probe JOIN site USING (id) ORDER BY name',
    'SELECT j.a AS k, j.city AS v FROM (probe CROSS JOIN site) AS j (a, b, c, d) WHERE j.a = j.d',
    'SELECT a.id AS k, b.id AS v FROM probe a JOIN probe b ON a.site = b.site AND a.id < b.id',
    'SELECT k, v FROM (SELECT id AS k, upper(name) AS v FROM probe WHERE id > 1) s',
    'SELECT k, v + 1 AS v FROM (SELECT id AS k, id * 10 AS v FROM probe) s WHERE v > 10',
    'SELECT twice(id) AS k, !! id + 1 AS v FROM site',
    'SELECT id AS k, (ARRAY[''calm'', ''tense'']::mood[])[id] AS v FROM site',
    'SELECT id AS k, CASE id WHEN 1 THEN ''one'' END AS v FROM site WHERE id BETWEEN 1 AND 2',
    'SELECT 7 AS k, ''constant'' AS v FROM site',
    'SELECT p.id AS k, coalesce(city, ''none'') AS v FROM probe p LEFT JOIN site s ON s.id = site',
    'SELECT site AS k, count(*) AS v FROM probe GROUP BY site',
    'SELECT id AS k, name AS v FROM probe UNION SELECT id, city FROM site',
    'WITH c AS (SELECT * FROM site) SELECT id AS k, city AS v FROM c ORDER BY id DESC LIMIT 1',
    'SELECT id AS k, city AS v FROM site t1 WHERE EXISTS (SELECT FROM probe WHERE site = t1.id)',
    'SELECT id AS k, generate_series(1, id) AS v FROM site',
    'SELECT id AS k, site::text AS v FROM site WHERE tableoid <> 0',
    'SELECT s.*, p.*, s.id AS k, name AS v FROM site s LEFT JOIN probe p ON p.site = s.id',
    'SELECT * FROM (VALUES (1, ''x'')) AS t (k, v)',
    $$SELECT "a""; DROP TABLE site; --" AS k, "$1" || '$1'' $2\' || "t1.{v}" AS v
      FROM "we ""$1"" ird"."t1; --" WHERE "$1" <> '$2'$$,
    $$SELECT DISTINCT "a""; DROP TABLE site; --" AS k, "$1" || $q$') --$q$ AS v
      FROM "we ""$1"" ird"."t1; --"$$
]) AS source, mapped(source) AS answer;
SELECT mapped('SELECT * FROM "we ""$1"" ird"."t1; --";',
              target => ':{"a""; DROP TABLE site; --"} :value {"t1.{v}"} .');
SELECT mapped(U&'SELECT\00A0id AS k, length(''\00A0'') AS v FROM\00A0site -- end');

-- Sources that belong to the stream take the time of their rows, selected or not.
SELECT mapped(source) FROM unnest(ARRAY[
    'SELECT probe AS k, celsius AS v FROM readings',
    'SELECT name AS k, celsius AS v, 0 AS ts FROM probe JOIN readings ON probe = id',
    'SELECT probe AS k, coalesce(name, ''?'') AS v, 0 AS ts
     FROM readings LEFT JOIN probe ON probe = id ORDER BY celsius',
    'SELECT j.probe AS k, j.c AS v FROM (site RIGHT JOIN readings r (t, probe, c) ON probe = id) j',
    'SELECT probe AS k, celsius AS v FROM readings WHERE probe IN (SELECT id FROM probe)',
    'SELECT probe AS k, v FROM readings, LATERAL generate_series(20, celsius, 10) AS v'
]) AS source;

-- Other sources that read it are static, unless they name their time.
\set VERBOSITY terse
SELECT mapped(source) FROM unnest(ARRAY[
    'SELECT DISTINCT probe AS k, celsius AS v FROM readings',
    'SELECT 0 AS k, max(celsius) AS v FROM readings',
    'SELECT probe AS k, rank() OVER (ORDER BY ts) AS v FROM readings',
    'SELECT probe AS k, celsius AS v FROM readings ORDER BY ts LIMIT 1',
    'SELECT id AS k, celsius AS v FROM site LEFT JOIN readings ON probe = id',
    'SELECT * FROM (SELECT probe AS k, celsius AS v FROM readings) s',
    'SELECT a.probe AS k, b.probe AS v FROM readings a JOIN readings b ON a.ts < b.ts',
    'SELECT probe AS k, celsius AS v FROM readings JOIN alarms USING (ts, probe)',
    'SELECT probe AS k, celsius AS v FROM warm'
]) AS source;
SELECT mapped('SELECT probe AS k, celsius AS v FROM readings', static => true);
SELECT mapped('SELECT ts, 0 AS k, max(celsius) AS v FROM readings GROUP BY ts', 'ts');
SELECT mapped('SELECT probe AS k, celsius AS v FROM readings', 'ts');
SELECT mapped('SELECT b.ts, a.probe AS k, b.probe AS v FROM readings a, readings b WHERE a.ts < b.ts',
              target => 'GRAPH {ts} { :{k} :value {v} . }');
SELECT mapped('SELECT r.ts, a.probe AS k, celsius AS v FROM alarms a, readings r', 'ts');
SELECT mapped('SELECT ts, probe AS k, celsius AS v FROM warm', 'ts');
SELECT mapped('SELECT id AS k, city AS v FROM site', 'k');
SELECT mapped('SELECT r.ts + interval ''1 min'' AS t, 1 AS k, 2 AS v FROM alarms, readings r', 't');
SELECT mapped('SELECT probe AS k, celsius::text AS v FROM readings', 'v');
\set VERBOSITY default

-- What is not a source.
SELECT mapped(source) FROM unnest(ARRAY[
    '',
    'SELECT 1 AS k, 2 AS v; DROP TABLE site',
    'DELETE FROM site RETURNING id AS k, city AS v',
    'SELECT 1 AS k, 2 AS v INTO copy',
    'WITH d AS (DELETE FROM site RETURNING *) SELECT id AS k, city AS v FROM d',
    'SELECT * FROM (SELECT id AS k, city AS v FROM site FOR UPDATE) s',
    'SELECT $1 AS k, 2 AS v',
    E'SELECT ''ü'' AS k,\n  ''ü'' || nothing AS v FROM site',
    'SELECT 1 AS k, 2 AS v FROM nowhere',
    'SELECT 1 AS k, 2 AS v, 3 AS v',
    'SELECT 1 AS k, 2 AS "V"'
]) AS source;
SELECT starql_load_mappings('document', $$[MappingDeclaration] @collection [[
mappingId  cities
target     <urn:{id}> <urn:in> {city} .
source     SELECT id, city
; a comment
           FROM site WHERE id = 'one'
]]$$);

-- Defining a mapping neither runs nor plans its source.
SELECT starql_add_mapping('never', ':{k} :never {k} .', 'SELECT 1 / 0 AS k FROM site');

-- The session's settings and temporary tables change nothing.
SELECT mapped($$SELECT id AS k, date '01/02/2024' - date '2024-01-01' || '\' || 0.1234567890123456::float8
                AS v FROM site WHERE timestamptz '2024-01-01' = '2024-01-01 00:00Z'$$);
CREATE TEMPORARY TABLE site (id integer);
SET search_path = '';
SET DateStyle = 'German';
SET TimeZone = 'Asia/Tokyo';
SET extra_float_digits = -10;
SET standard_conforming_strings = off;
SELECT public.answers();
RESET ALL;
DROP TABLE pg_temp.site;

-- Constraints that do not hold for all rows remove no join and no duplicate.
CREATE TABLE part (id integer PRIMARY KEY, a text, b text);
CREATE TABLE spare () INHERITS (part);
INSERT INTO part VALUES (1, 'a', NULL);
INSERT INTO spare VALUES (1, NULL, 'b');
CREATE TABLE partial AS TABLE part;
CREATE UNIQUE INDEX ON partial (id) WHERE a IS NOT NULL;
CREATE UNIQUE INDEX ON partial (id, (a IS NULL));
CREATE TABLE deferred (id integer UNIQUE INITIALLY DEFERRED, a text, b text);
BEGIN;
INSERT INTO deferred TABLE part;
SELECT relation, answers('?k :a ?a . ?k :b ?v')
FROM unnest('{part, ONLY part, partial, deferred}'::text[]) AS relation,
     starql_add_mapping('m', ':{id} :a {a} ; :b {b} .', 'SELECT * FROM ' || relation);
ROLLBACK;

CREATE TABLE zone (id integer PRIMARY KEY) PARTITION BY LIST (id);
CREATE TABLE zone_1 PARTITION OF zone FOR VALUES IN (1);
CREATE TABLE zone_2 PARTITION OF zone FOR VALUES IN (2);
INSERT INTO zone VALUES (1), (2);
CREATE TABLE valve (id integer PRIMARY KEY, zone integer REFERENCES zone, site integer);
INSERT INTO valve VALUES (1, 1, 1), (2, 2, 9);
ALTER TABLE valve ADD FOREIGN KEY (site) REFERENCES site NOT VALID;
SELECT mapped('SELECT v.id AS k, p.id AS v FROM valve v JOIN ' || parent) FROM unnest(ARRAY[
    'zone p ON p.id = zone', 'zone_1 p ON p.id = zone', 'ONLY zone p ON p.id = zone',
    'site p ON p.id = site']) AS parent;

-- Neither does a parent that the caller may not read in full.
CREATE ROLE regress_source_reader;
GRANT SELECT ON readings, probe TO regress_source_reader;
SELECT mapped('SELECT p.id AS k, s.id AS v FROM probe p JOIN site s ON s.id = site');
\set VERBOSITY terse
SET ROLE regress_source_reader;
SELECT answers();
RESET ROLE;
GRANT SELECT ON site TO regress_source_reader;
ALTER TABLE site ENABLE ROW LEVEL SECURITY;
SET ROLE regress_source_reader;
SELECT answers();
RESET ROLE;

-- A mapping that the caller cannot analyse fails only the queries that need it. A table of the same
-- name further along the path does not stand in.
CREATE SCHEMA private;
CREATE TABLE private.probe AS SELECT 9 AS id;
SET search_path = private, public;
SELECT mapped('SELECT id AS k, id AS v FROM probe');
RESET search_path;
SET ROLE regress_source_reader;
SELECT answers();
SELECT answers('?k :shows ?v');
RESET ROLE;
ALTER TABLE private.probe RENAME id TO serial;
SELECT answers();
SELECT answers('?k :shows ?v');

DROP OWNED BY regress_source_reader;
DROP ROLE regress_source_reader;
