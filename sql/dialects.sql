-- The `dialect` argument: each stream dialect has its own windows, and a registered query keeps its dialect.
CREATE EXTENSION starql;
SET timezone = 'UTC';
SET datestyle = 'ISO';

CREATE TABLE readings (ts timestamptz, flow integer);
INSERT INTO readings VALUES ('1970-01-01 00:00:01Z', 7);
SELECT starql_create_stream('readings'), starql_add_mapping('flow', '<urn:pump> <urn:flow> {flow} .', 'TABLE readings');

CREATE TABLE queries (name text, query text);
INSERT INTO queries VALUES
    ('rspql', 'SELECT ?f FROM NAMED WINDOW <w> ON readings [RANGE PT5S STEP PT5S] { WINDOW <w> { ?p <urn:flow> ?f } }'),
    ('csparql', 'SELECT ?f FROM STREAM readings [RANGE 5s STEP 5s] { ?p <urn:flow> ?f }'),
    ('cqels', 'SELECT ?f { STREAM readings [RANGE 5s SLIDE 5s] { ?p <urn:flow> ?f } }');

SELECT name, dialect, sqlstate, col, message, hint
FROM queries, unnest('{auto,sparql,rspql,csparql,cqels}'::text[]) dialect, starql_validate(query, dialect => dialect);

SELECT starql_register(query, name, dialect => name) FROM queries;
SELECT name, dialect, time, bindings FROM starql.queries, starql_run(name) ORDER BY name;
