-- A registered CONSTRUCT query of any dialect is a stream for a query of any other.
CREATE EXTENSION starql;
CREATE TABLE readings (ts timestamptz, n integer);
INSERT INTO readings VALUES (to_timestamp(10.5), 1), (to_timestamp(11.5), 2);
SELECT starql_create_stream('readings'), starql_set_prefix('', 'urn:x:'),
       starql_add_mapping('a', ':k :a {n} .', 'TABLE readings');

-- Each gives 1 at second 11, and 2 at second 12.
CREATE TABLE producers AS SELECT starql_register(query, name) AS name FROM (VALUES
    ('in_starql', 'CONSTRUCT GRAPH NOW { ?k :c ?v } FROM STREAM readings [NOW - 1s, NOW] -> 1s WHERE { ?k :a ?v }'),
    ('in_rspql', 'REGISTER RSTREAM <urn:streams:copy> AS CONSTRUCT { ?k :c ?v }
                  FROM NAMED WINDOW <w> ON readings [RANGE PT1S] WHERE { WINDOW <w> { ?k :a ?v } }'),
    ('in_csparql', 'CONSTRUCT { ?k :c ?v } FROM STREAM readings [RANGE 1s TUMBLING] WHERE { ?k :a ?v }'),
    ('in_cqels', 'CONSTRUCT { ?k :c ?v } WHERE { STREAM readings [RANGE 1s SLIDE 1s] { ?k :a ?v } }')) AS q (name, query);
CREATE FUNCTION pulses(query text) RETURNS text
RETURN (SELECT string_agg(extract(epoch FROM time)::integer || ':' || (bindings->>'v'), ' ')
        FROM starql_run(query, to_timestamp(0), to_timestamp(20)));

-- STARQL's window holds its last instant, and the others close a second later.
SELECT name,
       pulses(format('SELECT { ?v } FROM STREAM %s [NOW, NOW] -> 1s WHERE { ?k :c ?v }', name)) AS starql,
       pulses(format('SELECT ?v FROM NAMED WINDOW <w> ON %s [RANGE PT1S] { WINDOW <w> { ?k :c ?v } }', name)) AS rspql,
       pulses(format('SELECT ?v FROM STREAM %s [RANGE 1s TUMBLING] { ?k :c ?v }', name)) AS csparql,
       pulses(format('SELECT ?v { STREAM %s [RANGE 1s SLIDE 1s] { ?k :c ?v } }', name)) AS cqels
FROM producers ORDER BY name COLLATE "C";

-- A query is also found by the IRI that it registers, or if it has none, by any that ends in its name.
SELECT iri, pulses(format('SELECT ?v FROM STREAM <%s> [RANGE 1s] { ?k :c ?v }', iri))
FROM unnest(ARRAY['urn:streams:copy', 'http://example.org/in_csparql']) iri;
\set VERBOSITY terse
SELECT pulses('SELECT ?v FROM STREAM <http://example.org/in_rspql> [RANGE 1s] { ?k :c ?v }');
