-- The model of the STARQL authors' example, loaded from the suite's directory.
\i data.sql
\set ontology `cat Starql.owl`
\set mappings `cat Starql.obda`
SELECT starql_load_ontology('sport', :'ontology');
SELECT starql_load_mappings('sport', :'mappings');
SELECT starql_create_stream('measurements', time_zone => 'Europe/Berlin');
