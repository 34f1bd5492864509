-- A condition that is passed to the database must not lose a row: every comparison of awkward values
-- gives what the reference evaluator gives, which passes none.
CREATE EXTENSION starql;
SELECT starql_set_prefix('', 'urn:v:');

CREATE TABLE numbers (ts timestamptz DEFAULT '2024-03-01Z', id serial, i bigint, n numeric, r real, d float8);
INSERT INTO numbers (i, n, r, d)
SELECT CASE WHEN abs(x) < 9.1e18 THEN x END, x, x, x
FROM unnest('{-6, -5.5, -5, 0, 0.1, 0.10000000000000000001, 5, 5.5, 6, 70.22, 16777216, 16777217,
              9007199254740992, 9007199254740993, 1e30}'::numeric[]) x;
INSERT INTO numbers (r, d) SELECT x, x FROM unnest('{NaN, Infinity, -Infinity, -0}'::float8[]) x;
ALTER TABLE numbers ADD t timestamp, ADD z timestamptz, ADD day date, ADD b boolean, ADD c char(3),
                    ADD s text, ADD bytes bytea;
UPDATE numbers SET t = timestamp '2020-01-02' + (id - 8) * interval '30 min', day = date '2020-01-02' + id - 8,
                   b = id > 8, c = id, s = id, bytes = int2send(id::smallint);
UPDATE numbers SET z = t AT TIME ZONE 'UTC';
SELECT starql_create_stream('numbers', time_column => 'ts');
SELECT starql_add_mapping('numbers', $$
    :row{id} :i {i} ; :n {n} ; :r {r} ; :d {d} ; :id {i}^^xsd:double ; :if {i}^^xsd:float ;
        :nd {n}^^xsd:double ; :nf {n}^^xsd:float ; :rf {r}^^xsd:float ; :df {d}^^xsd:float ; :si {s}^^xsd:integer ;
        :t {t} ; :z {z} ; :day {day} ; :b {b} ; :c {c} ; :s {s} ; :l {s}@en ; :bytes {bytes} ; :on :day{day}, :{s}{id}, "{id}{c}" . $$,
    'TABLE numbers');

CREATE TABLE cases AS
SELECT property, constant
FROM unnest('{i, n, r, d, id, if, nd, nf, rf, df, si}'::text[]) property,
     unnest(ARRAY['-5', '-5.5', '0', '0.1', '0.1e0', '"0.1"^^xsd:float', '5', '5.0', '5.0E0', '"05"^^xsd:int',
                  '70.22', '7.022E1', '"70.22"^^xsd:float', '16777216', '16777217', '"16777216"^^xsd:float',
                  '9007199254740993', '9.007199254740992E15', '1e30', '"NaN"^^xsd:double', '"INF"^^xsd:double',
                  '"5"', '"x"^^xsd:integer']) constant
UNION ALL
SELECT property, constant
FROM unnest('{t, z, day, b, c, s, l, bytes, on}'::text[]) property,
     unnest(ARRAY['"2020-01-02T00:00:00"^^xsd:dateTime', '"2020-01-02T00:00:00Z"^^xsd:dateTime',
                  '"2020-01-02T00:00:00+01:00"^^xsd:dateTime', '"-9000-01-01T00:00:00Z"^^xsd:dateTime',
                  '"2020-01-02"^^xsd:date', '"2020-01-02+01:00"^^xsd:date', 'true', '"0"^^xsd:boolean', '"8"',
                  '"8  "', '"8"@en', '"0008"^^xsd:hexBinary', '<urn:v:day2020-01-02>', ':dayX', ':88', ':1111', '"1010 "', '8']) constant;

CREATE TABLE queries AS
WITH conditions AS (
    SELECT property, format('?v %s %s', comparator, constant) AS condition
    FROM cases, unnest('{=, !=, <, <=, >, >=}'::text[]) comparator
    UNION ALL SELECT property, constant || ' < ?v' FROM cases)
SELECT format('SELECT ?x { ?x :%s ?v FILTER (%s) }', property, condition) AS query FROM conditions
UNION ALL
SELECT format('SELECT ?x { ?x :%s ?v FILTER (!(%s)) }', property, condition) FROM conditions
WHERE condition ~ ' (=|>) '
UNION ALL
SELECT format('SELECT { ?x } FROM STREAM numbers [NOW, NOW] -> 1m '
              'HAVING EXISTS k IN seq ( GRAPH k { ?x :%s ?v } AND NOT %s )', property, condition) FROM conditions
WHERE condition ~ ' (!=|>=|<=) '
UNION ALL
SELECT format('SELECT ?x { ?x :%s %s }', property, constant) FROM cases
UNION ALL
SELECT format('SELECT ?x ?y { ?x :b ?b ; :%s ?v . ?y :b ?b ; :%s ?w FILTER (%s) }', a, b, condition)
FROM unnest('{i, n, d, id, t, z, day}'::text[]) a, unnest('{i, n, d, id, t, z, day}'::text[]) b,
     unnest('{?v < ?w, ?v != ?w, !(?v >= ?w)}'::text[]) condition;

CREATE VIEW answers AS
SELECT query, ARRAY(SELECT bindings FROM starql_run(query) ORDER BY 1) AS answer FROM queries;
CREATE TABLE pushed AS TABLE answers;
SELECT count(*) AS queries, count(*) FILTER (WHERE answer <> '{}') AS answered,
       count(*) FILTER (WHERE EXISTS (SELECT FROM starql_explain(query) line
                                      WHERE line ~ ' t\d\."\w+" (<|>|=|<=|>=|<>|BETWEEN) [^$]')) AS with_condition
FROM pushed;
SET starql.enable_incremental = off;
SELECT query FROM (TABLE answers EXCEPT TABLE pushed) differences ORDER BY 1 LIMIT 10;
