-- SQL values as terms, and terms as results, whatever the session's settings.
CREATE EXTENSION starql;
CREATE TYPE mood AS ENUM ('calm');
CREATE DOMAIN positive AS integer CHECK (VALUE > 0);
CREATE TABLE samples (ts timestamptz DEFAULT '2024-03-01Z');
INSERT INTO samples DEFAULT VALUES;
SELECT starql_create_stream('samples');

CREATE FUNCTION mapped(source text, object text = '{v}', OUT plain jsonb, OUT lexical text, OUT datatype text)
LANGUAGE plpgsql AS $$
DECLARE
    query text = 'SELECT ?v FROM samples [NOW, NOW] -> 1s WHERE { <urn:s> <urn:p> ?v }';
BEGIN
    PERFORM starql_add_mapping('m', format('<urn:s> <urn:p> %s .', object), format('SELECT %s AS v FROM samples', source));
    SELECT bindings->'v' INTO plain FROM starql_run(query);
    SELECT bindings->'v'->>'value', split_part(bindings->'v'->>'datatype', '#', 2) INTO lexical, datatype
    FROM starql_run(query, terms => true);
END $$;

SET timezone = 'America/St_Johns';
SET datestyle = 'SQL, DMY';
SET intervalstyle = 'sql_standard';
SET extra_float_digits = -5;
SET bytea_output = 'escape';

SELECT source, (mapped(source)).* FROM (VALUES
    ('(-5)::smallint'), ('9223372036854775807'), ('7::positive'), ('12.50'),
    ('123456789012345678901234567890.5'), ('70.22::real'), ('30::float8'), ('0.1::float8 + 0.2'),
    ($$'-Infinity'::float8$$), ('true'), ($$'a "b"'::text$$), ($$'ab'::char(4)$$), ($$'calm'::mood$$),
    ($$date '2020-01-02'$$), ($$time '03:04:00.5'$$), ($$timetz '03:04+02'$$),
    ($$timestamp '2020-01-02 03:04:05'$$), ($$timestamptz '2020-01-02 03:04:05+01'$$),
    ($$interval '1 day 90 minutes'$$), ($$'\x89ab'::bytea$$), ('NULL::text')) AS cases (source);

SELECT source, object, (mapped(source, object)).* FROM (VALUES
    ('12.50', '{v}^^xsd:double'), ('5', '{v}^^xsd:int'), ($$'+05'::text$$, '{v}^^xsd:integer'),
    ($$'Pump 7/B'::text$$, '<urn:x:{v}>'), ('-3', '<urn:x:{v}>'), ('3', '<urn:x:{v}>'),
    ($$'hallo'::text$$, '{v}@DE'), ('2', '"n = {v}"')) AS cases (source, object);

\set VERBOSITY terse
SELECT mapped($$'NaN'::numeric$$);
SELECT mapped($$'warm'::text$$, '{v}^^xsd:double');
SELECT mapped($$'not an IRI'::text$$, '<{v}>');

DROP FUNCTION mapped;
DROP EXTENSION starql;
