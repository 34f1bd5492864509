-- Loads the paper's ontology and mappings over the tables of generate.sql, into a new extension.
-- Registered queries go to the schema results. Run it with psql from this directory.

SET client_min_messages = warning;
DROP SCHEMA IF EXISTS results CASCADE;
DROP EXTENSION IF EXISTS starql CASCADE;
CREATE EXTENSION starql;
CREATE SCHEMA results;

\set ontology `cat ontology.ttl`
\set mappings `cat mappings.obda`
SELECT starql_create_stream('stream');
SELECT starql_load_ontology('ssn', :'ontology');
SELECT starql_load_mappings('ssn', :'mappings');
