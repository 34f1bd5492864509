-- Prefixes, ontologies, graphs, streams and mappings: defining, replacing, viewing and dropping.
CREATE EXTENSION starql;
SET timezone = 'UTC';
SET intervalstyle = 'postgres';
\pset null '-'

SELECT starql_version() = extversion AS versions_agree FROM pg_extension WHERE extname = 'starql';

-- Prefixes
SELECT starql_set_prefix('', 'http://example.org/old#');
SELECT starql_set_prefix(':', 'http://example.org/plant#');
SELECT starql_set_prefix('gerät', 'http://example.org/gerät/');
SELECT * FROM starql.prefixes ORDER BY prefix;
SELECT starql_drop('prefix', 'gerät:');
SELECT starql_drop('prefix', 'gerät', if_exists => true);

-- Ontologies
SELECT starql_load_ontology('plant', $$
    @prefix : <http://example.org/plant#> .
    @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    :TempProbe rdfs:subClassOf :Probe .
    :celsius a owl:DatatypeProperty ; rdfs:domain :TempProbe .
    :partOf a owl:TransitiveProperty . $$);
SELECT name, axioms, format, base FROM starql.ontologies;
SELECT ontology, axiom FROM starql.ignored_axioms;

-- A replacement is seen at once and rolls back, whatever the session has cached.
BEGIN;
SELECT starql_load_ontology('plant', '<#A> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <#B> .',
                            base => 'http://example.org/other');
SELECT iri FROM starql.vocabulary;
ROLLBACK;
SELECT iri FROM starql.vocabulary;

-- Graphs count each triple once, and bytes say their own encoding.
SELECT starql_load_graph('inventory', $$
    @prefix : <http://example.org/plant#> . :pump1 :carries :probe1, :probe1, :probe2 . $$);
SELECT starql_load_graph('latin', convert_to($$<?xml version="1.0" encoding="ISO-8859-1"?>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://example.org/plant#">
      <Kühler rdf:about="http://example.org/plant#k1"/>
    </rdf:RDF>$$, 'LATIN1'));
SELECT name, triples FROM starql.graphs ORDER BY name;
SELECT iri, kind FROM starql.vocabulary WHERE iri LIKE '%hler';
SELECT starql_drop('graph', 'latin');

-- Streams
CREATE TABLE readings (ts timestamptz NOT NULL, probe integer, celsius double precision);
CREATE TABLE probes (id integer PRIMARY KEY, label text);
CREATE TABLE events (created date, "timestamp" timestamp, pump integer);
CREATE TABLE ticks (n bigint, seq integer);
SELECT starql_create_stream('Events', time_zone => 'Europe/Berlin');
SELECT starql_create_stream('clock', 'ticks', 'n', time_unit => '1 ms', order_column => 'seq',
                            iri => 'http://example.org/clock', lateness => '0',
                            idle_timeout => '1 hour', track_changes => true);
SELECT * FROM starql.streams ORDER BY name;

-- A stream's name is one name in any case.
SELECT starql_create_stream('EVENTS', time_column => 'created');
SELECT name, time_column, time_zone FROM starql.streams ORDER BY name;

-- A mapping joins its stream whichever came first, and one that cannot says so.
SELECT starql_add_mapping('temperature', ':probe{probe} :celsius {celsius} .',
                          'SELECT probe, celsius FROM readings');
SELECT starql_add_mapping('seen', ':probe{probe} a :Seen .', 'SELECT DISTINCT probe FROM readings');
SELECT starql_create_stream('readings');
SELECT starql_add_mapping('counted', ':probe{probe} :count {n} .',
                          'SELECT probe, count(*) AS n FROM readings GROUP BY probe');
SELECT starql_add_mapping('counted', ':probe{probe} :count {n} .',
                          'SELECT probe, count(*) AS n FROM readings GROUP BY probe',
                          unique_key => '{probe}', static => true);
SELECT starql_add_mapping('peak', ':plant :peak {top} .',
                          'SELECT ts, max(celsius) AS top FROM readings GROUP BY ts', 'ts');

SELECT starql_load_mappings('site', $$[PrefixDeclaration]
p:  http://example.org/plant#

[SourceDeclaration]
sourceUri      plant
connectionUrl  jdbc:postgresql://localhost/plant
username       operator
password       swordfish

[MappingDeclaration] @collection [[
mappingId  probes
target     p:probe{id} a p:Probe ;
           p:label {label} .
source     SELECT id, label
           FROM probes

mappingId  pumps
target     p:pump{pump} a p:Running .
source     SELECT pump FROM events
]]$$);
SELECT name, document, time_column, unique_key, static, search_path, stream
FROM starql.mappings ORDER BY document, name;
SELECT target, source FROM starql.mappings WHERE name = 'probes';
SELECT * FROM starql.vocabulary;

-- The password is in none of the private tables.
SELECT count(*) AS tables,
       count(*) FILTER (WHERE table_to_xml(t, true, true, '')::text LIKE '%swordfish%') AS leaks
FROM pg_extension, unnest(extconfig) AS t WHERE extname = 'starql';

-- A mapping keeps the prefixes and the search_path that it was defined with.
CREATE SCHEMA annex;
CREATE TABLE annex.probes (serial text);
CREATE TABLE annex.spares (serial text);
SET search_path = annex, public;
SELECT starql_set_prefix('x', 'http://example.org/annex#');
SELECT starql_add_mapping('spares', 'x:{serial} a x:Spare .',
                          'SELECT serial FROM spares JOIN probes USING (serial)');
RESET search_path;
SELECT starql_drop('prefix', 'x');
SELECT search_path, error FROM starql.mappings WHERE name = 'spares';
SELECT iri FROM starql.vocabulary WHERE 'spares' = ANY (mappings);

-- A mapping whose table is gone fails only the queries that need it, and can be dropped.
INSERT INTO readings VALUES ('2024-03-01 00:00', 1, 20);
DROP TABLE annex.spares;
SELECT name, error FROM starql.mappings WHERE error IS NOT NULL;
SELECT bindings FROM starql_run($$
    SELECT { ?p } FROM STREAM readings [NOW - 1m, NOW] -> 1m
    HAVING EXISTS i IN seq ( GRAPH i { ?p a :TempProbe } ) $$);
\set VERBOSITY sqlstate
SELECT bindings FROM starql_run($$
    SELECT { ?p } FROM STREAM readings [NOW - 1m, NOW] -> 1m
    WHERE { ?p a <http://example.org/annex#Spare> }
    HAVING EXISTS i IN seq ( GRAPH i { ?p a :TempProbe } ) $$);
\set VERBOSITY default
SELECT starql_drop('mappings', 'spares');

-- So can a stream whose table is gone.
DROP TABLE ticks;
SELECT name, relation FROM starql.streams ORDER BY name;
SELECT starql_drop('stream', 'CLOCK');
SELECT starql_drop('stream', 'events');

-- A temporary table can carry a stream for its session.
CREATE TEMPORARY TABLE scratch AS SELECT timestamptz '2024-03-01' AS ts, 7 AS probe;
BEGIN;
SELECT starql_create_stream('scratch'),
       starql_add_mapping('scratch', ':probe{probe} a :Scratched .', 'SELECT probe FROM scratch');
SELECT relation FROM starql.streams WHERE name = 'scratch';
SELECT bindings FROM starql_run($$
    SELECT { ?p } FROM STREAM scratch [NOW - 1m, NOW] -> 1m
    HAVING EXISTS i IN seq ( GRAPH i { ?p a :Scratched } ) $$);
ROLLBACK;

-- Names stay text.
SELECT starql_add_mapping($$it's "odd"; \ {,}$$, ':probe{"a ""b"", c"} a :Odd .',
                          'SELECT id AS "a ""b"", c" FROM probes', unique_key => ARRAY['a "b", c']);
SELECT name, unique_key[1], error FROM starql.mappings WHERE name LIKE 'it%';
SELECT mappings[1] FROM starql.vocabulary WHERE iri LIKE '%#Odd';

SELECT starql_drop('mappings', 'site');
SELECT starql_drop('ontology', 'plant');
SELECT name FROM starql.mappings ORDER BY name COLLATE "C";
SELECT count(*) FROM starql.ignored_axioms;

-- Every function and view is described.
SELECT pg_describe_object(classid, objid, 0) AS undescribed
FROM pg_depend JOIN pg_extension e ON e.oid = refobjid AND extname = 'starql'
WHERE deptype = 'e' AND pg_describe_object(classid, objid, 0) ~ '^(function|view)'
  AND obj_description(objid, classid::regclass::name) IS NULL;
