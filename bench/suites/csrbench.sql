-- CSRBench's stream as a mapped table with a row for each observation.
CREATE TEMP TABLE triples (time_ms integer, subject text, predicate text, object text);
\copy triples FROM 'stream.tsv' (HEADER)

CREATE TABLE observations (
    time timestamptz NOT NULL,
    name text PRIMARY KEY,
    kind text NOT NULL,
    property text NOT NULL,
    sensor text NOT NULL,
    sampled text NOT NULL,
    value double precision NOT NULL,
    unit text NOT NULL
);
CREATE INDEX ON observations (time);

-- An observation and its result differ only in the first word of their names.
INSERT INTO observations
SELECT to_timestamp(time_ms / 1000), name,
       max(substring(object FROM '#(\w+)Observation>')),
       max(substring(object FROM '#_(\w+)>')),
       max(substring(object FROM '/System_(\w+)>')),
       max(substring(object FROM '/Instant_(\w+)>')),
       max(split_part(object, '"', 2)) FILTER (WHERE predicate LIKE '%#floatValue>')::float8,
       max(substring(object FROM '#(\w+)>')) FILTER (WHERE predicate LIKE '%#uom>')
FROM triples, substring(subject FROM '/(?:Observation|MeasureData)_(\w+)>') AS name
WHERE name IS NOT NULL
GROUP BY time_ms, name
ORDER BY time_ms;
ANALYZE observations;

SELECT starql_create_stream('observations', iri => 'http://ex.org/streams/test');
SELECT starql_set_prefix('om', 'http://knoesis.wright.edu/ssw/ont/sensor-observation.owl#'),
       starql_set_prefix('weather', 'http://knoesis.wright.edu/ssw/ont/weather.owl#'),
       starql_set_prefix('ssw', 'http://knoesis.wright.edu/ssw/'),
       starql_set_prefix('time', 'http://www.w3.org/2006/time#');
SELECT starql_add_mapping('observations', $$
    ssw:Observation_{name} a weather:{kind}Observation ;
        om:observedProperty weather:_{property} ;
        om:procedure ssw:System_{sensor} ;
        om:result ssw:MeasureData_{name} ;
        om:samplingTime ssw:Instant_{sampled} .
    ssw:MeasureData_{name} a om:MeasureData ; om:floatValue {value} ; om:uom weather:{unit} . $$,
    'TABLE observations');
SELECT starql_add_mapping('instants',
    'ssw:Instant_{sampled} a time:Instant ; time:inXSDDateTime {spelled} .', $$
    SELECT sampled,
           regexp_replace(sampled, '(.+)_(.+)_(.+)_(.+)_(.+)_(.+)', '\1-\2-\3T\4:\5:\6') AS spelled
    FROM observations $$);
