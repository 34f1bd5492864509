-- Stores something of every kind, and leaves two queries running. Every release must accept this.
CREATE EXTENSION starql;
\i examples/plant/tables.sql
\set ontology `cat examples/plant/ontology.ttl`
\set mappings `cat examples/plant/mappings.obda`
\set rising `cat examples/plant/rising.starql`
CREATE ROLE analyst;
GRANT EXECUTE ON FUNCTION starql_register TO analyst;

SELECT starql_set_prefix('', 'http://example.org/plant#');
SELECT starql_create_stream('readings', idle_timeout => '100000 days', track_changes => true);
SELECT starql_load_ontology('plant', :'ontology');
SELECT starql_load_mappings('plant', :'mappings');
SELECT starql_load_graph('limits', '<#TC1> <#limit> 200 .', base => 'http://example.org/plant');
SELECT starql_create_rdf_stream('notes');
SELECT starql_push('notes', '[] <urn:says> "kühl"@de .', '2024-03-01 08:00Z');

SELECT starql_register(:'rising');
SELECT starql_register('
    #stream reads/2 = readings(sensor, value). #tick 1 min. #visible past.
    #timeline "2024-03-01T08:00:00Z".."2024-03-02T00:00:00Z".
    hot(S) :- [2] diamond reads(S, V), V > 200.', 'hot');
SELECT starql_register('SELECT ?s { ?s :limit ?limit }', 'limited', params => '{"limit": 200}');
SELECT starql_alter_query('rising', retention => '30 days', notify_channel => 'alerts');
SELECT starql_start(name, '2024-03-01 08:00Z') FROM unnest('{rising,hot}'::text[]) name;

CREATE PROCEDURE await_results(until timestamptz) LANGUAGE plpgsql AS $$
BEGIN
    FOR attempt IN 1..1200 LOOP
        IF (SELECT count(*) FROM starql.query_status WHERE watermark >= until) = 2 THEN
            RETURN;
        END IF;
        PERFORM pg_sleep(0.1);
        COMMIT;
    END LOOP;
    RAISE 'the live queries have not reached %', until;
END $$;
CALL await_results('2024-03-01 08:59Z');
