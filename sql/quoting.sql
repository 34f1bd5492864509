-- Names, IRIs and values with quotes, backslashes and semicolons stay text in all generated SQL.
CREATE EXTENSION starql;
\pset format unaligned
\pset tuples_only on
\set odd 'a''b"c\\d;--$$%s'
-- The same as a string of RDF, and as a name in quotes.
SELECT to_json(:'odd'::text) AS literal, quote_ident(:'odd') AS name, quote_ident(:'odd' || 't') AS time,
       'e:o''x;--$$' AS iri \gset

CREATE SCHEMA :name;
SET search_path = :name, public;
CREATE TABLE notes (:time timestamptz, :name text PRIMARY KEY, link text);
ALTER TABLE notes RENAME TO :name;
INSERT INTO :name VALUES ('2024-03-01 00:00Z', :'odd', :'iri'), ('2024-03-01 00:00Z', 'plain', 'e:plain');
-- A backslash would now escape a quote in any literal that was not written with that in mind.
SET standard_conforming_strings = off;
SET escape_string_warning = off;

SELECT starql_create_stream(:'odd', :'name', iri => :'iri', track_changes => true),
       starql_set_prefix('', :'iri'),
       starql_add_mapping(:'odd', '<{link}> :says {text} . :n{text} a :Note .',
                          format('SELECT link, %1$I AS text FROM %1$I', :'odd')),
       starql_load_graph(:'odd', format('<%s> <e:likes> %s .', :'iri', :'literal'));

CREATE FUNCTION answers(query text, params jsonb = '{}') RETURNS text RETURN (
    SELECT string_agg(bindings::text, ' ') FROM starql_run(query, params => params));
SELECT answers(format(query, :'literal', :'iri')) FROM unnest(ARRAY[
    'SELECT ?s { ?s :says %1$s }',
    'SELECT ?x { <%2$s> :says ?x }',
    'SELECT ?s { ?s :says ?x FILTER (?x = %1$s || ?x IN (%1$s, "other")) }',
    'SELECT ?s { VALUES ?x { %1$s } ?s :says ?x }',
    'SELECT ?x { ?s :says ?x ; <e:likes> ?x }',
    'SELECT ?n { ?n a :Note FILTER (?n != :nplain) }',
    'ASK { <%2$sna%%27b%%22c%%5Cd%%3B--%%24%%24%%25s> a :Note }',
    'SELECT ?s FROM STREAM <%2$s> [TRIPLES 2] { ?s :says %1$s }']) query;
SELECT answers('SELECT ?s { ?s :says ?x }', jsonb_build_object('x', :'odd'::text));
SELECT answers(format('#background n/1 = %1$s.%1$s(%1$s). #timeline 0..0. odd(X) :- n(X), X = %2$s.',
                      :'name', :'literal'));

-- Registered, live and repaired.
SELECT format('SELECT { ?s ?x } FROM STREAM <%s> [NOW - 1m, NOW] -> 1m
               HAVING EXISTS i IN seq ( GRAPH i { ?s :says ?x } AND ?x = %s )', :'iri', :'literal') AS query \gset
SELECT starql_register(:'query', :'odd' || 'q') AS registered \gset
SELECT starql_alter_query(:'registered', notify_channel => :'odd', retention => '1 day');
SELECT starql_step(:'registered', '2024-03-01 00:01Z');
SELECT s, x FROM :"registered";
SELECT format('SELECT s, x FROM %I()', :'registered' || '_run') \gexec
UPDATE :name SET link = 'e:moved' WHERE link = :'iri';
SELECT starql_step(:'registered', '2024-03-01 00:01Z');
SELECT s, x FROM :"registered";

-- Translated, bootstrapped and pushed.
SELECT format('SELECT s, x FROM (%s) translated', starql_translate(:'query', 'postgresql')) AS translated \gset
:translated;
SELECT starql_load_mappings('direct', starql_bootstrap_mappings(:'name', 'e:'));
SELECT count(*) FROM starql_export_rdf() quad WHERE strpos(quad, :'literal') > 0;
SELECT starql_create_rdf_stream(:'odd' || 'r');
SELECT starql_push(:'odd' || 'r', format('<%1$s> <%1$s> %2$s .', :'iri', :'literal'));
SELECT answers(format('ASK { <%1$s> <%1$s> %2$s }', :'iri', :'literal'));

SELECT starql_unregister(:'registered', drop_results => true), starql_drop('stream', :'odd'),
       starql_drop('mappings', :'odd'), starql_drop('graph', :'odd');
