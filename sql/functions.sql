-- The function library in STARQL and SPARQL: conditions, result types, retraction and errors.
CREATE EXTENSION starql;
SET timezone = 'UTC';
\pset null '-'

CREATE TABLE probes (id integer PRIMARY KEY, name text, serial text);
INSERT INTO probes VALUES (1, 'Kiln süd', '017'), (2, 'kiln north', 'n/a'), (3, 'Dryer', '4');
CREATE TABLE readings (ts timestamptz NOT NULL, probe integer NOT NULL, celsius numeric NOT NULL);
INSERT INTO readings VALUES
    ('2024-03-01 05:59Z', 1, 80.5), ('2024-03-01 06:00Z', 1, 95.2), ('2024-03-01 06:01Z', 1, 80.4),
    ('2024-03-01 05:59Z', 2, -2.5), ('2024-03-01 06:01Z', 2, 0), ('2024-03-01 06:00Z', 3, 40);
SELECT starql_create_stream('readings'), starql_set_prefix('', 'urn:plant:');
SELECT starql_add_mapping('probes', ':p{id} :name {name} ; :serial {serial} .', 'TABLE probes'),
       starql_add_mapping('celsius', ':p{probe} :celsius {celsius} .', 'TABLE readings');

-- The rows of both engines, which must agree. @ stands for a window.
CREATE FUNCTION answer(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    answers text[];
    incremental text;
BEGIN
    query := replace(query, '@', 'FROM STREAM readings [NOW - 1m, NOW] -> 1m');
    FOREACH incremental IN ARRAY '{off,on}'::text[] LOOP
        PERFORM set_config('starql.enable_incremental', incremental, true);
        answers := answers || (
            SELECT coalesce(string_agg(line, E'\n' ORDER BY line COLLATE "C"), 'none')
            FROM starql_run(query) AS r,
                 concat_ws(' ', to_char(r.time, 'HH24:MI'), replace(bindings::text, 'urn:plant:', '')) AS line);
    END LOOP;
    ASSERT answers[1] = answers[2], answers::text;
    RETURN answers[1];
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS incremental = PG_EXCEPTION_HINT;
    RETURN concat_ws(E'\n', SQLSTATE || ' ' || SQLERRM, nullif(incremental, ''));
END $$;

\pset format unaligned
\pset tuples_only on

-- STARQL
SELECT answer($$ SELECT UCASE(?name) AS ?label IF(?c > 90, "hot", "warm") AS ?level @
    WHERE { ?probe :name ?name FILTER REGEX(?name, "^kiln", "i") }
    HAVING EXISTS i IN seq ( GRAPH i { ?probe :celsius ?c } AND HOURS(TIME(i)) < 6 ) $$);
-- A function without a value is false, and its negation true.
SELECT answer($$ SELECT ?p @ WHERE { ?p :serial ?s FILTER (NOT xsd:boolean(xsd:integer(?s))) } $$);
SELECT answer($$ SELECT ?p ?n @ WHERE { ?p :serial ?s } HAVING ?n = xsd:integer(?s) AND ?n > 5 $$);
SELECT answer($$ SELECT ?p ROUND(AVG(?c)) AS ?mean MAX(STRLEN(STR(?c))) AS ?width @
    HAVING EXISTS i ( celsius(?p, ?c)<i> ) GROUP BY ?p HAVING AGGREGATE STRENDS(STR(?p), "1") $$);
-- Conditions between states, which the planner must not take for monotone.
SELECT answer($$ SELECT ?p @ HAVING EXISTS i < j IN seq ?x, ?y (
    celsius(?p, ?x)<i> AND celsius(?p, ?y)<j> AND MINUTES(TIME(i)) > MINUTES(TIME(j)) ) $$);
SELECT answer($$ SELECT ?p NOW() AS ?now @ HAVING EXISTS i, ?c ( celsius(?p, ?c)<i> AND TIME(i) < NOW() ) $$);
SELECT answer($$ SELECT MINUTES(NOW()) AS ?minute COUNT(*) AS ?steady @ WHERE { ?p :name ?name }
    HAVING FORALL i, ?c ( IF celsius(?p, ?c)<i> THEN TIME(i) = NOW() ) $$);
SELECT answer($$ CONSTRUCT GRAPH NOW { ?p :page IRI(CONCAT("urn:page:", ENCODE_FOR_URI(?name))) } @
    WHERE { ?p :name ?name } HAVING EXISTS ?c ( celsius(?p, ?c)<max> AND ?c > 90 ) $$);
-- Each answer of each pulse has a value of its own.
SELECT count(*), count(DISTINCT id)
FROM regexp_matches(answer($$ SELECT ?p STRUUID() AS ?id @ WHERE { ?p :name ?name } $$),
                    '"id": "([-0-9a-f]{36})"', 'g') AS id;

-- SPARQL
SELECT answer($$ SELECT ?p ?n { ?p :serial ?s BIND (COALESCE(xsd:integer(?s), -1) AS ?n) } $$);
SELECT answer($$ SELECT ?p { ?p :serial ?s FILTER (!xsd:boolean(xsd:integer(?s))) } $$);
SELECT answer($$ SELECT (REPLACE(?name, "^(\\w+) (\\w+)$", "$2/$1") AS ?v) { ?p :name ?name } $$);
SELECT answer($$ SELECT (GROUP_CONCAT(DISTINCT LCASE(SUBSTR(?name, 1, 4)); SEPARATOR = "+") AS ?v)
    { ?p :name ?name } $$);
SELECT answer($$ SELECT (1e0 / 0 AS ?double) (1 / 0 AS ?integer) (STR(-(0e0)) AS ?zero) {} $$);
SELECT answer($$ SELECT ?p (GROUP_CONCAT(?c) AS ?all)
    FROM NAMED WINDOW :w ON readings [RANGE PT2M STEP PT1M]
    WHERE { WINDOW :w { ?p :celsius ?c } } GROUP BY ?p $$);

-- Result columns
SELECT starql_register(name => 'typed', query => $$
    SELECT STR(?p) AS ?text STRLEN(?s) AS ?length xsd:integer(?s) AS ?integer xsd:long(?s) AS ?long
           xsd:double(?s) AS ?double CONTAINS(?s, "1") AS ?flag STRDT(?s, xsd:integer) AS ?stated
           TIMEZONE(NOW()) AS ?zone IF(?s = "4", 1, "other") AS ?either
    FROM STREAM readings [NOW, NOW] -> 1m WHERE { ?p :serial ?s } $$);
SELECT attname, format_type(atttypid, NULL) FROM pg_attribute
WHERE attrelid = 'typed'::regclass AND attnum > 0 ORDER BY attnum;
SELECT * FROM typed_run(until => '2024-03-01 06:00Z') ORDER BY text;

-- Errors
SELECT answer(query) FROM unnest(ARRAY[
    'SELECT STRLN(?s) @ WHERE { ?p :serial ?s }',
    'SELECT ?p @ WHERE { ?p :serial ?s FILTER (RAND() < 0.5) }',
    'SELECT ?p { ?p :serial ?s FILTER (xsd:intger(?s) > 1) }',
    'SELECT ?p { ?p :serial ?s FILTER REGEX(?s, "[a") }',
    'SELECT ?p { ?p :serial ?s FILTER REGEX(?s, "(a)\\1") }',
    'SELECT ?p { ?p :serial ?s FILTER REGEX(?s, CONCAT(?s, "[a")) }'
]) AS query;
