-- LARS programs over stored data: their rows, their tables, and the functions that take them.
CREATE EXTENSION starql;
SET timezone = 'UTC';
SET datestyle = 'ISO';
\pset null '-'

CREATE FUNCTION t(seconds float8) RETURNS timestamptz RETURN to_timestamp(seconds);
-- One line for each evaluation time.
CREATE FUNCTION atoms(program text, since timestamptz = NULL, until timestamptz = NULL)
RETURNS TABLE (second float8, atoms text) LANGUAGE sql AS $$
    SELECT extract(epoch FROM time)::float8, string_agg(atom, ' ' ORDER BY atom COLLATE "C")
    FROM public.starql_run(program, since, until),
         concat(bindings->>'predicate', bindings->'args', '@', bindings->'at') AS atom
    GROUP BY time ORDER BY time
$$;

CREATE TABLE sightings (ts timestamptz, tram text, stop text, seq integer);
CREATE INDEX ON sightings (ts);
INSERT INTO sightings VALUES (t(36 * 60), 'a1', 'p1', 2), (t(36 * 60 + 30), 'a3', 'p1', 1),
                             (t(40 * 60 + 59.999999), 'a2', 'p2', NULL), (t(38 * 60), 'a4', NULL, 3),
                             (NULL, 'a5', 'p1', 4);
CREATE TABLE plan (origin text, destination text, minutes integer);
INSERT INTO plan VALUES ('p1', 'p3', 8), ('p2', 'p3', 3), ('p2', 'p3', 3), ('p2', 'p4', NULL);
SELECT starql_create_stream('sightings', order_column => 'seq');
\set trams '#stream tram/2 = sightings(tram, stop). #background plan/3 = plan(origin, destination, minutes). #tick 1 min. '
\set expected :trams '@T exp(ID,To) :- [5] @T0 tram(ID,From), plan(From,To,Dur), T = T0 + Dur.'
\set seen :trams 'seen(ID) :- [1] diamond tram(ID,_).'

-- Results
SELECT * FROM starql_run('#timeline 0..50.' || :'expected', t(40 * 60), t(41 * 60)) ORDER BY 2;
SELECT bindings FROM starql_run('#timeline 0..50.' || :'expected', t(45 * 60), t(46 * 60), terms => true);
SELECT * FROM starql_run('#timeline -1..0. on :- true.', dialect => 'lars');
SELECT * FROM starql_run('#timeline 0..0. fact. rule :- fact.');
SELECT * FROM starql_run('#timeline 1..3. :- now = 2.');

CREATE TYPE as_jsonb AS (time timestamptz, "ANSWER" integer, at numeric, predicate varchar, args jsonb, other text);
CREATE TYPE as_json AS (args json);
CREATE TYPE as_text AS (args text);
CREATE TYPE as_array AS (predicate text, args text[]);
CREATE TYPE as_number AS (args integer);
CREATE TYPE unrelated AS (x integer);
\set mixed '#timeline 1..2. p("a \\"b\\", c", 1.5, "NULL") :- now = 1. q :- now = 1. :- now = 2.'
SELECT * FROM starql_run_as(NULL::as_jsonb, :'mixed') ORDER BY 1, 4;
SELECT args FROM starql_run_as(NULL::as_json, :'mixed') ORDER BY args::text COLLATE "C";
SELECT args FROM starql_run_as(NULL::as_text, :'mixed') ORDER BY args COLLATE "C";
SELECT *, cardinality(args) FROM starql_run_as(NULL::as_array, :'mixed') ORDER BY 1;
SELECT * FROM starql_run_as(NULL::as_number, :'mixed');
SELECT * FROM starql_run_as(NULL::unrelated, :'mixed');

-- The timeline goes from the first point with a row to the last, whatever the caller's period.
SELECT * FROM atoms(:'seen');
SELECT * FROM atoms('#lookahead 2.' || :'seen', t(0), t(86400));
SELECT * FROM atoms(:'seen', t(36 * 60 + 1), t(40 * 60 + 1));
SELECT * FROM atoms(:'trams' || 'first :- not @(now-1) true. last :- not @(now+1) true.');
SELECT * FROM atoms('#timeline 37..38.' || :'trams' || 'any :- diamond tram(_,_). none :- not any.');
SELECT * FROM atoms(:'trams' || 'later(ID) :- [+*] diamond tram(ID,p2).');
SELECT * FROM atoms('#visible past.' || :'trams' || 'later(ID) :- [+*] diamond tram(ID,p2).');
SELECT count(*) FROM starql_run('a:-true.');

-- The order column ranks the rows of a point.
SELECT * FROM atoms(:'trams' || 'latest(ID) :- [#1] diamond tram(ID,_).');

-- Ticks, and times that are numbers or before the epoch
CREATE TABLE pulses (ms bigint, n integer);
INSERT INTO pulses VALUES (-251, 1), (-250, 2), (-1, 3), (0, 4), (499, 5);
SELECT starql_create_stream('pulses', time_column => 'ms', time_unit => '1 ms');
SELECT * FROM atoms('#stream p/1 = pulses(n). #tick 250 ms. q(N) :- p(N).');
SELECT * FROM atoms('#stream p/0 = pulses(). #tick 250 ms. quiet :- not p. q :- p.', until => t(0.5));
BEGIN;
DELETE FROM pulses;
SELECT count(*) FROM starql_run('#stream p/0 = pulses(). quiet :- not p.', t(0), t(10));
ROLLBACK;

-- Equal numbers are one constant, whatever their columns' types.
CREATE TABLE kinds (i integer, n numeric, f float8, s text, b boolean, d date);
INSERT INTO kinds VALUES (2, 2.00, 2, '2', true, '2024-03-01'), (3, 0.50, 0.5, 'é', false, NULL);
SELECT * FROM atoms($$
    #background i/1 = kinds(i). #background n/1 = kinds(n). #background f/1 = kinds(f).
    #background s/1 = kinds(s). #background other/2 = kinds(b, d). #timeline 0..0.
    all(X) :- i(X), n(X), f(X).  two(X) :- n(X), f(X).  text(X) :- s(X), not i(X).
    found :- n(2), f(0.5), s("é").  rest(B,D) :- other(B,D). $$);

INSERT INTO kinds (n) VALUES ('NaN');
SELECT * FROM atoms('#background n/1 = kinds(n). #timeline 0..0. p(X) :- n(X).');

-- A head overflows only where its body is true.
SELECT * FROM atoms('#timeline 0..0. p(5). p(4000000000). ok(5). q(X*X) :- p(X), ok(X).');
SELECT * FROM atoms($$
    #timeline 0..0. #show last/1.
    n(1).  n(N+1) :- n(N), N < 20.  f(0,1).  f(N+1, F*(N+1)) :- f(N,F), n(N+1).  last(F) :- f(20,F). $$);
SELECT * FROM atoms('#timeline 0..0. p(5). p(4000000000). q(X*X) :- p(X).');

-- Names and constants stay text.
CREATE SCHEMA "odd; schema";
CREATE TABLE "odd; schema"."Odd table" ("it's" text, "select" text);
INSERT INTO "odd; schema"."Odd table" VALUES ('x''); --', 'hit'), ('y', 'miss');
SELECT * FROM atoms($$
    #background odd/2 = "odd; schema"."Odd table"("it's", "select"). #timeline 0..0.
    p(X) :- odd("x'); --", X). $$);

-- Classes and properties, with reasoning
SELECT starql_set_prefix('', 'http://example.org/city#'),
       starql_add_mapping('stops', ':{tram} :stopsAt :{stop} .', 'SELECT tram, stop FROM sightings'),
       starql_load_ontology('city', $$
           @prefix : <http://example.org/city#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
           @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
           :stopsAt a owl:ObjectProperty ; rdfs:domain :Vehicle .
           :Vintage rdfs:subClassOf :Old . :a1 a :Vintage . $$);
\set city '#stream vehicle/1 = <http://example.org/city#Vehicle> in sightings. #background old/1 = <http://example.org/city#Old>. #tick 1 min. '
SELECT * FROM atoms(:'city' || 'modern(V) :- vehicle(V), not old(V).');
-- A mapping with a time of its own stretches the timeline of the programs that can see it.
BEGIN;
SELECT starql_add_mapping('due', ':{tram} :stopsAt :depot .',
    $$ SELECT tram, ts + interval '2 min' AS due FROM sightings WHERE tram = 'a2' $$, time_column => 'due');
SELECT * FROM atoms(:'city' || 'last(V) :- vehicle(V), not @(now+1) true.');
SELECT * FROM atoms(:'trams' || 'last(V) :- tram(V,_), not @(now+1) true.');
ROLLBACK;

-- The triples of a registered query are a stream too.
SELECT starql_register($$
    CREATE STREAM moving AS CONSTRUCT GRAPH NOW { ?v a :Moving } FROM STREAM sightings [NOW - 20s, NOW] -> 20s
    HAVING EXISTS i IN seq ( GRAPH i { ?v a :Vehicle } ) $$);
\set moving '#stream moving/1 = <http://example.org/city#Moving> in moving. #tick 1 min. p(V,T) :- [1] @T moving(V). first :- not @(now-1) true.'
SELECT * FROM atoms(:'moving');
SELECT * FROM atoms(:'moving', t(37 * 60), t(38 * 60));
SELECT starql_unregister('moving');

-- A session's plans follow its search path and the tables.
CREATE SCHEMA other;
\set origins '#background origin/1 = plan(origin). #timeline 0..0. p(X) :- origin(X).'
SET search_path = other, public;
SELECT * FROM atoms(:'origins');
CREATE VIEW other.plan AS SELECT 'from the view' AS origin;
SELECT * FROM atoms(:'origins');
RESET search_path;
SELECT * FROM atoms(:'origins');
BEGIN;
ALTER TABLE plan ALTER origin TYPE integer USING length(origin);
SELECT * FROM atoms(:'origins');
ROLLBACK;
SELECT * FROM atoms(:'origins');

-- Registration
SELECT starql_register(:'seen');
SELECT starql_register(:'seen', 'seen');
SELECT attname, format_type(atttypid, NULL) FROM pg_attribute WHERE attrelid = 'seen'::regclass AND attnum > 0 ORDER BY attnum;
SELECT * FROM seen_run(t(37 * 60)) ORDER BY time, args;
SET search_path = other, public;
SELECT starql_register(:'origins', 'origins');
RESET search_path;
SELECT starql_register('origins', 'copied');
SELECT args FROM other.origins_run() UNION ALL SELECT args FROM copied_run();
SELECT message FROM starql_validate('#stream p/1 = <urn:P> in seen. q :- p(_).');
SELECT starql_drop('mappings', 'stops');
SELECT starql_drop('stream', 'sightings');
SELECT starql_create_stream('sightings', 'pulses', 'ms');

-- Explain
SELECT * FROM starql_explain(:'trams' || 'near :- [2 +1] diamond tram(a1,P), plan(P,_,_).') AS line
WHERE line !~ '^ +(\d+\.|cost per fact)';
SELECT json_array_length(plan::json->'sql') AS statements
FROM starql_explain(:'trams' || 'a(X) :- [1] diamond tram(X,p1). b(X) :- [1] box tram(X,p2).', format => 'json') AS plan;

-- Validation and errors
SELECT * FROM starql_validate(:'expected');
SELECT severity, line, col, message, sqlstate FROM unnest(ARRAY[
    '#stream p/1 = absent(x). q :- p(_).',
    '#stream p/1 = sightings(absent). q :- p(_).',
    '#background p/1 = absent(x). q :- p(_).',
    '#background p/1 = absent.plan(x). q :- p(_).',
    '#background p/1 = <http://example.org/city#Olt>. q :- p(_).',
    'q(X) :- not p(X).',
    'q :- [5 diamond p.']) AS program, starql_validate(program, dialect => 'lars');
SELECT * FROM starql_run('absent');
SELECT * FROM starql_run(:'seen', params => '{"x": 1}');
BEGIN;
ALTER TABLE sightings RENAME ts TO seen_at;
SELECT message FROM starql_validate('seen');
DROP TABLE sightings;
SELECT message FROM starql_validate('seen');
ROLLBACK;

-- Tables are read with the caller's grants and row security.
CREATE ROLE regress_passenger;
SET ROLE regress_passenger;
SELECT * FROM atoms(:'origins');
SELECT * FROM atoms('seen');
SELECT * FROM atoms('origins');
RESET ROLE;
GRANT SELECT (ts, tram, stop) ON sightings TO regress_passenger;
ALTER TABLE sightings ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON sightings USING (tram = 'a2');
SET ROLE regress_passenger;
SELECT * FROM atoms('#stream tram/1 = sightings(tram). #tick 1 min. first(X) :- tram(X), not @(now-1) true.');
RESET ROLE;
DROP OWNED BY regress_passenger;
DROP ROLE regress_passenger;

-- The starts of maximal intervals are found before they are joined, so this needs little memory.
CREATE TABLE spells AS
SELECT t(point) AS ts, machine, phase < 10 AS hot
FROM generate_series(0, 719) AS point, generate_series(1, 3) AS machine, mod(point + 7 * machine, 120) AS phase
WHERE phase < 10 OR phase BETWEEN 20 AND 30;
SELECT starql_create_stream('spells');
SET starql.max_state_memory = '32MB';
SELECT * FROM atoms($$
    #stream alarm/2 = spells(machine, hot). #show lasted/3.
    [T1..T4] box incident(M) :- <<T1,T2>> box alarm(M, "true"), <<T3,T4>> box alarm(M, "false"), T2 < T3.
    lasted(M, From, To) :- <<From,To>> box incident(M). $$, until => t(1));
RESET starql.max_state_memory;

-- Programs with bounded windows run in parallel, and all ways of running give the same rows.
CREATE TABLE beats AS SELECT t(n / 3.0) AS ts, n * n % 7 AS k FROM generate_series(0, 2999) AS n WHERE n % 50 < 40;
CREATE INDEX ON beats (ts);
SELECT starql_create_stream('beats');
CREATE TABLE programs (name, program) AS
SELECT name, '#stream b/1 = beats(k). ' || rule FROM (VALUES
    ('bounded', 'p(K) :- [3 +2] diamond b(K), not [2] box b(K). @(now+1) q :- [5] box b(_).'),
    ('past', 'p(K) :- [*] diamond b(K).'),
    ('future', 'p(K) :- [+*] diamond b(K).'),
    ('tuples', 'p(K) :- [#2] diamond b(K).')) AS rules (name, rule);
CREATE VIEW digests AS
SELECT name, count(*), md5(string_agg(time || bindings::text, '' ORDER BY time, bindings::text COLLATE "C"))
FROM programs, starql_run(program) GROUP BY name;
CREATE TABLE serial AS TABLE digests;
SELECT name, count FROM serial ORDER BY 1;
SET starql.min_parallel_rows = 0;
SELECT name, plan::json->'workers_planned' AS workers, plan::json->>'serial_reason' AS serial_reason
FROM programs, starql_explain(program, format => 'json') AS plan ORDER BY 1;
TABLE digests EXCEPT TABLE serial;
SET starql.enable_incremental = off;
DELETE FROM programs WHERE name <> 'bounded';
TABLE digests EXCEPT TABLE serial;
