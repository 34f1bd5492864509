-- Ontologies in OWL's own syntaxes, and imports among the loaded ones.
CREATE EXTENSION starql;
\pset null '-'
SELECT starql_set_prefix('', 'urn:plant:');
CREATE TABLE readings AS SELECT timestamptz '2024-01-01Z' AS ts, 1 AS pump;
SELECT starql_create_stream('readings');
SELECT starql_add_mapping('running', ':p{pump} a :Running .', 'SELECT pump FROM readings');

CREATE VIEW loaded AS
SELECT name, axioms, iri, version_iri, imports, missing_imports FROM starql.ontologies ORDER BY name;
CREATE FUNCTION machines(tbox text) RETURNS text LANGUAGE sql RETURN (
    SELECT string_agg(bindings->>'m', ' ' ORDER BY bindings->>'m')
    FROM starql_run(format('SELECT { ?m } FROM STREAM readings [NOW - 1s, NOW] -> 1s, TBOX <%s>
                            WHERE { ?m a :Machine }', tbox)));

-- Until its imports are there, :note is a property like any other.
SELECT starql_load_ontology('site', $$
    @prefix : <urn:plant:> .
    @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    :site a owl:Ontology; owl:imports :pumps, :elsewhere .
    :note rdfs:domain :Machine .
    :p1 a :Pump .
    :manual :note "not a machine" .$$);
SELECT machines('site');

SELECT starql_load_ontology('pumps', $$
    Prefix(:=<urn:plant:>)
    Ontology(:pumps Import(<urn:plant:base/2>)
        SubClassOf(:Pump ObjectSomeValuesFrom(:hasMotor :Motor))
        ObjectPropertyAssertion(ObjectInverseOf(:hasMotor) :m2 :p2))$$);

\set base '<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="urn:plant:base" versionIRI="urn:plant:base/2">'
SELECT starql_load_ontology('base', :'base' || $$
      <Prefix name="" IRI="urn:plant:"/>
      <Import>urn:plant:site</Import>
      <Declaration><AnnotationProperty abbreviatedIRI=":note"/></Declaration>
      <ObjectPropertyDomain>
        <ObjectProperty abbreviatedIRI=":hasMotor"/><Class abbreviatedIRI=":Machine"/>
      </ObjectPropertyDomain>
    </Ontology>$$);
SELECT starql_load_ontology('unrelated', 'Ontology(ClassAssertion(<urn:plant:Machine> <urn:plant:x>))', 'functional');
SELECT * FROM loaded;
SELECT machines('site') AS by_name, machines('urn:plant:base') AS by_iri, machines('unrelated') AS unrelated;

-- The importer is read again when an import goes or comes back.
BEGIN;
SELECT starql_drop('ontology', 'base');
SELECT machines('site');
ROLLBACK;
SELECT machines('site');

-- A fault leaves the previous definition.
SELECT starql_load_ontology('pumps', E'Ontology(\n  SubClassOf(<urn:plant:Pump>))');
SELECT starql_load_ontology('base', :'base' || E'\n<SubClassOf><Literal>1</Literal></SubClassOf></Ontology>');
SELECT starql_load_ontology('pumps', E'Prefix: : <urn:plant:>\nClass: Pump');
SELECT starql_load_graph('facts', 'Ontology()');
SELECT machines('site');
