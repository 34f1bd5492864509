-- Tables, mappings and registered queries whose translations must give the rows of the engine:
-- sql/translate.sql runs them on PostgreSQL, and tests/spark on Spark. Their functions are in the
-- schema results.

SET TimeZone = 'UTC';
CREATE SCHEMA results;
SET search_path = public, results;

CREATE TYPE mood AS ENUM ('calm', 'wild');
CREATE TABLE probes (
    id integer PRIMARY KEY, name text NOT NULL, code char(4), tag varchar(9), serial uuid, mood mood,
    built date, checked timestamp, rating real, price numeric, active boolean, parent integer);
INSERT INTO probes VALUES
    (1, 'kiln', 'k', 'a-1', '00000000-0000-4000-8000-00000000000a', 'calm',
     '2020-02-29', '2024-01-02 03:04:05.25', 70.22, 12.50, true, NULL),
    (2, E'it''s \\ "a"; `b` ${x} ü/😀', 'ab', 'B_2', NULL, 'wild',
     '1969-12-31', '1969-12-31 23:59:59', -0.5, -0.125, false, 1),
    (3, 'Straße', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1000000.000001, NULL, 1);

CREATE TABLE "odd ""name"" `1`" (
    "Ts" timestamptz NOT NULL, "it's" integer NOT NULL, celsius float8, level bigint, bar numeric, note text);
INSERT INTO "odd ""name"" `1`"
SELECT timestamptz '2024-03-01 08:00Z' + n * interval '19.5 seconds', 1 + n % 3,
       CASE n WHEN 20 THEN 'NaN' WHEN 31 THEN 'Infinity' WHEN 38 THEN '-Infinity' ELSE n * 7 % 11 / 2.0 END,
       CASE WHEN n % 4 = 0 THEN n * 5 % 7 END, CASE WHEN n % 5 <> 0 THEN n * 3 % 8 * 0.125 - 0.5 END,
       CASE WHEN n % 9 = 0 THEN 'off' END
FROM generate_series(0, 45) AS n;
-- A second value at one time, beside a NaN and beside a number.
INSERT INTO "odd ""name"" `1`" SELECT "Ts", "it's", 2 FROM "odd ""name"" `1`" WHERE celsius IN ('NaN', 5);

CREATE TABLE ticks (at float8 NOT NULL, day date NOT NULL, amount integer NOT NULL);
INSERT INTO ticks SELECT n * 1.25 - 5, date '2024-03-29' + n, n % 4 FROM generate_series(0, 9) AS n;
CREATE TABLE days AS SELECT day, amount FROM ticks;

SELECT starql_create_stream('odd', '"odd ""name"" `1`"'),
       starql_create_stream('ticks', time_column => 'at', time_unit => '1 minute'),
       starql_create_stream('days', time_zone => 'Europe/Berlin'),
       starql_set_prefix('', 'http://example.org/');

SELECT count(starql_add_mapping(name, target, source)) FROM (VALUES
    ('readings', $$:p{p} :celsius {celsius} ; :level {level} ; :bar {bar} ; :any {celsius}, {level}, {bar}, {note} ;
                   :number {celsius}, {level}, {bar} .$$,
     $$SELECT "it's" AS p, celsius, level, bar, note FROM "odd ""name"" `1`"$$),
    ('ticks', ':clock :amount {amount} .', 'SELECT amount FROM ticks'),
    ('days', ':calendar :amount {amount} .', 'SELECT amount FROM days'),
    ('columns', $$:p{id} :name {name} ; :code {code} ; :serial {serial} ; :mood {mood} ; :built {built} ;
                  :checked {checked} ; :rating {rating} ; :price {price} ; :active {active} .$$,
     'SELECT * FROM probes'),
    ('terms', $$:p{id} :page <http://example.org/page/{name}>, <http://example.org/{id}/{tag}/{built}>, _:b{id} ;
                :label {name}@en, "No. {id} at {price}", {tag}^^:code ;
                :typed {id}^^xsd:double, {rating}^^xsd:float, {id}^^xsd:decimal, {id}^^xsd:short .$$,
     'SELECT * FROM probes'),
    ('arithmetic', ':p{id} :computed {a}, {b}, {c}, {d}, {e}, {f} .',
     $$SELECT id, (id * 7 - 2) / 2 % 5 AS a, price * 3 / 7 AS b, rating / 2 + abs(-id)::float8 AS c,
              round(round(price, 2))::integer AS d, (id / 2.0)::float8::bigint AS e, COALESCE(NULLIF(parent, 1), -id) AS f
       FROM probes$$),
    ('texts', ':p{id} :worded {a}, {b}, {c} .',
     $$SELECT id, replace(btrim(name), 'a', '$1') || '/' || id AS a, length(code::text)::text AS b,
              CASE mood WHEN 'calm' THEN 'yes' ELSE CASE WHEN active IS NOT TRUE THEN 'no' END END AS c
       FROM probes$$),
    ('conditions', ':p{id} a :Chosen .',
     $$SELECT id FROM probes
       WHERE (tag IN ('a-1', 'x') OR name LIKE E'%\\\\ "a_;%${x}%') AND code <> 'zz' AND name COLLATE "C" < 'z' AND id NOT IN (7, 8)
         AND built BETWEEN '1969-12-31' AND checked AND checked < timestamptz '2025-01-01Z'
         AND serial IS DISTINCT FROM '00000000-0000-4000-8000-00000000000b'$$),
    ('joins', ':p{id} :family {children}, {parent} .',
     $$WITH counts AS (SELECT parent AS id, count(DISTINCT name) AS n FROM probes GROUP BY parent HAVING min(id) > 1)
       SELECT id, COALESCE(n, 0) AS children, parent FROM probes LEFT JOIN counts USING (id)$$),
    ('subqueries', ':p{id} a :Listed .',
     $$(SELECT id FROM probes p WHERE EXISTS (SELECT FROM probes WHERE parent = p.id LIMIT ALL)
        UNION SELECT id FROM probes WHERE id IN (SELECT n FROM (VALUES (2), (9)) AS v (n))
        UNION ALL (SELECT id FROM probes ORDER BY price DESC LIMIT 1))
       EXCEPT SELECT (SELECT min(id) + 1 FROM probes)$$)
) AS mappings (name, target, source);

SELECT starql_load_graph('limits', $$
    @prefix : <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
    :p1 :limit 2, 2.5, 3e0, "it's \\ ${x}", "hoch"@de, true, :p2, "2024-03-01T10:00:00+02:00"^^xsd:dateTime .
    :p2 :limit 12345678901234567890, "x"^^xsd:integer, "2024-03-01"^^xsd:date .$$);

CREATE FUNCTION pg_temp.once(head text, pattern text) RETURNS text RETURN format(
    'SELECT { %s } FROM STREAM odd [NOW, NOW] USING PULSE WITH START = 0s, END = 0s, FREQUENCY = 1m WHERE { %s }',
    head, pattern);
CREATE FUNCTION pg_temp.sliding(head text, condition text, kind text = 'STREAM') RETURNS text RETURN format(
    'CREATE %s q AS SELECT { %s } FROM STREAM odd [NOW - 3m, NOW] -> 1m WHERE { ?p :name ?name } HAVING %s',
    kind, head, condition);
CREATE FUNCTION pg_temp.totals(property text) RETURNS text RETURN pg_temp.sliding(
    '?p COUNT(?v) AS ?n SUM(?v) AS ?total AVG(?v) AS ?mean MIN(?v) AS ?low MAX(?v) AS ?high STDDEV(?v) AS ?spread',
    format('EXISTS i IN seq ( GRAPH i { ?p %s ?v } ) GROUP BY ?p', property));
CREATE FUNCTION pg_temp.pairs(property text, test text) RETURNS text RETURN pg_temp.sliding('?p', format(
    'EXISTS i < j IN seq ?x, ?y ( GRAPH i { ?p %1$s ?x } AND GRAPH j { ?p %1$s ?y } AND %2$s )', property, test));

SET search_path = results, public;
SELECT count(starql_register(query, name)) FROM (VALUES
    ('natural_terms', pg_temp.once(
        '?p ?name ?code ?serial ?mood ?built ?checked ?rating ?price ?active',
        '?p :name ?name ; :code ?code ; :mood ?mood ; :built ?built ; :checked ?checked ; :rating ?rating ;
            :price ?price ; :active ?active . :p1 :serial ?serial')),
    ('templates', pg_temp.once('?p ?page', '?p :page ?page')),
    ('labels', pg_temp.once('?p ?v LANG(?v) AS ?language DATATYPE(?v) AS ?type', '?p :label ?v')),
    ('relabelled', pg_temp.once('?p ?v DATATYPE(?v) AS ?type (?v * 3) AS ?triple', '?p :typed ?v')),
    ('constants', pg_temp.once('?p ?v isNumeric(?v) AS ?number isIRI(?v) AS ?iri (?v / 3) AS ?third', '?p :limit ?v')),
    ('source_arithmetic', pg_temp.once('?p ?v', '?p :computed ?v')),
    ('source_texts', pg_temp.once('?p ?v', '?p :worded ?v')),
    ('source_conditions', pg_temp.once('?p', '?p a :Chosen')),
    ('source_joins', pg_temp.once('?p ?v', '?p :family ?v')),
    ('source_subqueries', pg_temp.once('?p', '?p a :Listed')),
    ('strings', pg_temp.once(
        $$?p STRLEN(?v) AS ?length SUBSTR(?v, 2, 2.5) AS ?middle SUBSTR(?v, -1) AS ?whole UCASE(?v) AS ?upper
          LCASE(?v) AS ?lower STRBEFORE(?v, "a") AS ?before STRAFTER(?v, "a") AS ?after
          CONCAT(?v, "'\\${", STR(?p)) AS ?joined STRSTARTS(?v, "No") AS ?starts STRENDS(?v, "ln") AS ?ends
          CONTAINS(?v, "\"a\"") AS ?contains IF(?v < "k", "early", ?p) AS ?chosen$$,
        '?p :label ?v')),
    ('moments', pg_temp.once(
        '?p YEAR(?t) AS ?y MONTH(?d) AS ?m DAY(?d) AS ?day HOURS(?t) AS ?h MINUTES(?t) AS ?minute SECONDS(?t) AS ?s
         STR(?t) AS ?text (NOW() - ?t) AS ?age',
        '?p :checked ?t ; :built ?d')),
    ('rounding', pg_temp.sliding(
        '?p ?v ROUND(?v) AS ?r CEIL(?v) AS ?c FLOOR(?v) AS ?f ABS(?v) AS ?a xsd:double(?v) AS ?d COALESCE(1 / ?v, "none") AS ?i',
        'EXISTS i IN seq ( GRAPH i { ?p :number ?v } )', 'ISTREAM')),
    ('casts', pg_temp.sliding('?p ?v xsd:integer(?v * 7) AS ?whole xsd:string(?v) AS ?text',
                              'EXISTS i IN seq ( GRAPH i { ?p :bar ?v } )', 'DSTREAM')),
    ('totals_of_doubles', pg_temp.totals(':celsius')),
    ('totals_of_integers', pg_temp.totals(':level')),
    ('totals_of_decimals', pg_temp.totals(':bar')),
    ('totals_of_anything', pg_temp.totals(':any')),
    ('statistics', pg_temp.sliding(
        '?p MEDIAN(?v) AS ?median COUNT(DISTINCT ?v) AS ?kinds SLOPE(?v, TIME(i)) AS ?slope VARIANCE(?v) AS ?variance',
        'EXISTS i IN seq ( GRAPH i { ?p :number ?v } ) GROUP BY ?p')),
    ('slopes', pg_temp.sliding('?p SLOPE(?v, TIME(i)) AS ?slope CORR(TIME(i), ?v) AS ?r',
                               'EXISTS i IN seq ( GRAPH i { ?p :bar ?v } ) GROUP BY ?p')),
    ('falls', pg_temp.pairs(':celsius', '?x > ?y')),
    ('fails_to_rise', pg_temp.pairs(':celsius', 'NOT ?x < ?y')),
    ('changes', pg_temp.pairs(':number', '?x != ?y')),
    ('drops', pg_temp.pairs(':any', '?x - ?y > 3')),
    ('repeats', pg_temp.pairs(':any', '?x = ?y')),
    ('finite', pg_temp.sliding('?p ?v', $$EXISTS i IN seq ( GRAPH i { ?p :celsius ?v }
        AND NOT ?v >= 1 AND ?v != "-INF"^^xsd:double )$$)),
    ('peaks', pg_temp.sliding('?p ?top', 'peak(seq, ?p :celsius *, ?top)')),
    ('highest', pg_temp.sliding('?p ?v', 'EXISTS i IN seq ( GRAPH i { ?p :any ?v }
        AND FORALL j IN seq ?w ( IF GRAPH j { ?p :celsius ?w } THEN ?w <= ?v ) )')),
    ('numbered_time', 'SELECT { SUM(?v) AS ?total } FROM STREAM ticks [NOW - 3m, NOW - 1m] -> 2m
                       USING PULSE WITH FREQUENCY = 1m HAVING EXISTS i IN seq ( GRAPH i { ?s :amount ?v } )'),
    ('dated', 'SELECT { ?v TIME(i) AS ?at } FROM STREAM days [NOW - 1d, NOW] -> 12h
               HAVING EXISTS i IN seq ( GRAPH i { ?s :amount ?v } )')
) AS queries (name, query);
RESET search_path;
