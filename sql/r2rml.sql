-- R2RML documents: what they yield, how they are stored, and how they are refused.
CREATE EXTENSION starql;
\pset format unaligned
\pset tuples_only on

CREATE SCHEMA "Plant A";
CREATE TABLE "Plant A".site (id integer PRIMARY KEY, "City" text NOT NULL);
CREATE TABLE probe (id integer PRIMARY KEY, name text, site integer REFERENCES "Plant A".site);
CREATE TABLE readings (ts timestamptz, sent timestamptz, probe integer REFERENCES probe, celsius real);
INSERT INTO "Plant A".site VALUES (1, 'Bad Tölz'), (2, 'Kiel');
INSERT INTO probe VALUES (1, 'inlet', 1), (2, NULL, NULL);
INSERT INTO readings VALUES ('2024-03-01 00:00Z', '2024-03-01 00:05Z', 1, 20.5),
                            ('2024-03-01 00:01Z', '2024-03-01 00:06Z', 2, 30);
SELECT starql_set_prefix('', 'urn:');

-- The prefixes take the first line, so the lines of `maps` keep their numbers.
CREATE FUNCTION load(maps text, base text = NULL) RETURNS bigint LANGUAGE sql AS $$
    SELECT starql_load_mappings('m', '@prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix : <urn:> .' || maps,
                                base => base) $$;

SELECT load($$
:sites rr:logicalTable [ rr:tableName "\"Plant A\".SITE" ] ;
    rr:subjectMap [ rr:template "urn:site{ID}" ; rr:class :Site ] ;
    rr:predicateObjectMap [ rr:predicate :city ; rr:objectMap [ rr:column "\"City\"" ; rr:language "de" ] ;
                            rr:graphMap [ rr:template "urn:city:{\"City\"}" ] ; rr:graph rr:defaultGraph ] .
:probes rr:logicalTable [ rr:sqlQuery "SELECT * FROM probe -- all of them\n; -- done" ] ;
    rr:subjectMap [ rr:template "urn:probe{id}" ] ;
    rr:predicateObjectMap [ rr:predicate :at ; rr:objectMap [
        rr:parentTriplesMap :sites ; rr:joinCondition [ rr:child "site" ; rr:parent "id" ] ] ] .
[] rr:logicalTable [ rr:tableName "probe" ] ; rr:subject :unused . $$);
SELECT starql_export_rdf();
SELECT name, target, source FROM starql.mappings ORDER BY name;

-- The foreign key makes the join needless.
SELECT bindings FROM starql_run('SELECT * { ?p :at ?s }');
SELECT starql_explain::jsonb->'sql' FROM starql_explain('SELECT * { ?p :at ?s }', format => 'json');

-- The base is the argument, else the document's.
\set maps '@base <http://a.example/> . <m> rr:logicalTable [ rr:tableName "probe" ] ; rr:subjectMap [ rr:column "name" ; rr:class :Probe ] .'
SELECT load(:'maps');
SELECT starql_export_rdf();
SELECT load(:'maps', 'http://b.example/');
SELECT starql_export_rdf();

SELECT starql_load_mappings('m', $$<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmlns:rr="http://www.w3.org/ns/r2rml#" xml:base="http://c.example/">
  <rr:TriplesMap rdf:about="m">
    <rr:logicalTable rr:tableName="probe"/>
    <rr:subjectMap><rr:SubjectMap rr:template="{id}"><rr:class rdf:resource="urn:Probe"/></rr:SubjectMap></rr:subjectMap>
  </rr:TriplesMap></rdf:RDF>$$);
SELECT starql_export_rdf();

-- A joint query has the time of its child, whenever the stream is declared, and else its parent's.
CREATE FUNCTION joined(child text, parent text, condition text, extra text = '') RETURNS bigint
LANGUAGE sql AS $$ SELECT load(format('
    :child rr:logicalTable [ rr:sqlQuery "%s" ] ; rr:subject :s ; %s
        rr:predicateObjectMap [ rr:predicate :p ; rr:objectMap [ rr:parentTriplesMap :parent ; rr:joinCondition [ %s ] ] ] .
    :parent rr:logicalTable [ rr:sqlQuery "%s" ] ; rr:subjectMap [ rr:template "urn:probe{id}" ] .',
    child, extra, condition, parent)) $$;
CREATE VIEW facts AS
SELECT to_char(time AT TIME ZONE 'UTC', 'HH24:MI'), bindings FROM starql_run(
    'SELECT ?o FROM readings [NOW, NOW] -> 1m HAVING EXISTS i IN seq ( GRAPH i { :s :p ?o } )');
\set on_id 'rr:child "id" ; rr:parent "id"'

SELECT joined('SELECT probe AS id FROM readings ORDER BY celsius', 'SELECT id FROM probe', :'on_id');
SELECT starql_create_stream('readings', time_column => 'ts');
TABLE facts;
SELECT joined('SELECT probe AS id FROM readings ORDER BY celsius', 'SELECT DISTINCT probe AS id FROM readings', :'on_id');
TABLE facts;
SELECT joined('SELECT probe AS id, 1 AS ts FROM readings', 'SELECT id FROM probe LIMIT 5', :'on_id',
              '<urn:starql:timeColumn> "sent" ;');
TABLE facts;
SELECT joined('SELECT id FROM probe', 'SELECT probe AS id FROM readings', :'on_id');
TABLE facts;

CREATE FUNCTION outcome(maps text, OUT state text, OUT message text, OUT hint text, OUT context text)
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM load(maps);
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS state = RETURNED_SQLSTATE, message = MESSAGE_TEXT, hint = PG_EXCEPTION_HINT,
                            context = PG_EXCEPTION_CONTEXT;
    context = split_part(context, E'\n', 1);
END $$;
SELECT o.* FROM (VALUES
    ('rr:tableName "nowhere"', 'id', ''),
    ('rr:tableName "probe; DROP TABLE probe"', 'id', ''),
    ('rr:tableName "probe"', 'nam', ''),
    ('rr:tableName "\"Plant A\".site"', 'City', ''),
    (E'rr:sqlQuery """SELECT \\"id\\",\n  nmae FROM probe"""', 'id', ''),
    ('rr:sqlQuery "SELECT 1 AS id; SELECT 2"', 'id', ''),
    ('rr:sqlQuery "SELECT 1 AS id) x, (SELECT 2"', 'id', ''),
    ('rr:sqlQuery "WITH d AS (DELETE FROM probe RETURNING id) SELECT id FROM d"', 'id', ''),
    ('rr:sqlQuery "SELECT id, 1 AS n, 2 AS n FROM probe"', 'id', ''),
    ('rr:tableName "readings"', 'probe', '; <urn:starql:timeColumn> "received"'),
    ('rr:sqlQuery "SELECT probe FROM readings"', 'probe', '; <urn:starql:timeColumn> "received"'),
    ('rr:tableName "probe"', 'id', '; rr:predicateObjectMap [ rr:predicate :p ; rr:objectMap [
        rr:parentTriplesMap :m ; rr:joinCondition [ rr:child "id" ; rr:parent "name" ] ] ]')
) AS cases (logical_table, key, extra),
outcome(format(E'\n:m rr:logicalTable [ %s ] ;\nrr:subjectMap [ rr:template "urn:{%s}" ; rr:class :C ]\n%s .',
               logical_table, key, extra)) AS o;

-- Only .obda falls back to Latin-1.
\set VERBOSITY terse
SELECT starql_load_mappings('m', convert_to(E'@prefix rr: <http://www.w3.org/ns/r2rml#> .\n# Tölz', 'LATIN1'));

SET client_min_messages = warning;
DROP EXTENSION starql CASCADE;
