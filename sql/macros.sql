-- The ready macros, over values on sensors and on observations, in both engines.
CREATE EXTENSION starql;
SET timezone = 'UTC';
SELECT starql_set_prefix('', 'http://example.org/');

-- Each probe has its own instants, so the other probes' states lie between its readings.
CREATE TABLE probes (name text PRIMARY KEY, alarm integer NOT NULL DEFAULT 4, series integer[],
                     id serial);
INSERT INTO probes (name, series) VALUES
    ('up', '{1,1,2,5}'), ('down', '{9,4,4,3}'), ('flat', '{4,4,4}'), ('once', '{7}'),
    ('mute', '{}'), ('zigzag', '{1,6,2,8,3}'), ('mesa', '{1,5,5,1}'), ('ramp', '{0,2,4,6}'),
    ('twins', '{3}'), ('twinsup', '{2,5}');
UPDATE probes SET alarm = 7 WHERE name = 'zigzag';
CREATE TABLE readings (id serial PRIMARY KEY, ts timestamptz NOT NULL, probe text NOT NULL,
                       celsius integer NOT NULL);
INSERT INTO readings (ts, probe, celsius)
SELECT to_timestamp(n * 20 + id), name, celsius
FROM probes, unnest(series) WITH ORDINALITY AS s (celsius, n);
-- A second value at the first instant: twins has {3, 9}, and twinsup has {2, 1} and then 5.
INSERT INTO readings (ts, probe, celsius)
VALUES (to_timestamp(29), 'twins', 9), (to_timestamp(30), 'twinsup', 1);

SELECT starql_create_stream('readings');
SELECT starql_add_mapping('probes', ':{name} a :Probe ; :alarm {alarm} .',
                          'SELECT name, alarm FROM probes');
SELECT starql_add_mapping('direct', ':{probe} :celsius {celsius} .',
                          'SELECT probe, celsius FROM readings');
SELECT starql_add_mapping('observed',
    '<http://example.org/obs/{id}> :madeBySensor :{probe} ; :hasSimpleResult {celsius} .',
    'SELECT id, probe, celsius FROM readings');
SELECT starql_add_mapping('hot', ':{probe} a :Hot .', 'SELECT probe FROM readings WHERE celsius > 4');
SELECT starql_add_mapping('cold', ':{probe} a :Cold .', 'SELECT probe FROM readings WHERE celsius < 4');

-- The answer for one window over all readings. @ stands for the pattern of a reading. There is one
-- row if all patterns and both engines agree.
CREATE FUNCTION answers(condition text, head text = '?p', extra text = '') RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
    pattern text;
    incremental text;
    results text[];
BEGIN
    FOREACH pattern IN ARRAY ARRAY['?p :celsius *', '[ :madeBySensor ?p ; :hasSimpleResult * ]',
                                   '?p ^:madeBySensor [ :hasSimpleResult * ] ; a :Probe'] LOOP
        FOREACH incremental IN ARRAY ARRAY['on', 'off'] LOOP
            PERFORM set_config('starql.enable_incremental', incremental, true);
            results := results || (
                SELECT string_agg(item, ' ' ORDER BY item)
                FROM starql_run(format('SELECT { %s } FROM STREAM readings [NOW - 200s, NOW] -> 200s
                                        USING PULSE WITH START = 0s, END = 200s %s %s',
                                       head, replace(condition, '@', pattern), extra),
                                to_timestamp(200)),
                     concat_ws('=', substring(bindings->>'p' FROM '\w+$'), bindings->>'n') AS item);
        END LOOP;
    END LOOP;
    RETURN QUERY SELECT DISTINCT unnest(results);
END $$;

\pset format unaligned
\pset tuples_only on
SELECT answers('HAVING rising(seq, @)');
SELECT answers('WHERE { ?p a :Probe } HAVING rising(seq, @)');
SELECT answers('WHERE { ?p a :Probe } HAVING falling(seq, @)');
SELECT answers('WHERE { ?p a :Probe } HAVING neverFalls(seq, @)');
SELECT answers('WHERE { ?p a :Probe } HAVING neverRises(seq, @)');
SELECT answers('HAVING stuck(seq, @)');
SELECT answers('WHERE { ?p a :Probe } HAVING silent(seq, @)');
SELECT answers('HAVING jump(seq, @, 3)');
SELECT answers('HAVING crossedAbove(seq, @, 4)');
SELECT answers('HAVING crossedBelow(seq, @, 4)');
SELECT answers('WHERE { ?p :alarm ?level } HAVING crossedAbove(seq, @, ?level)');
SELECT answers('HAVING peak(seq, @, ?n)', '?p ?n');
SELECT answers('HAVING peak(seq, @, ?top) AND ?top > 8');
SELECT answers('HAVING successive(seq, @, 4, ?n)', '?p ?n');
SELECT answers('HAVING followedBy(seq, ?p a :Hot, ?p a :Cold)');
SELECT answers('HAVING followedBy(seq, ?p a :Cold, ?p a :Hot)');

-- Aggregates count each event, and a condition on the whole window once.
SELECT answers('HAVING jump(seq, @, 3)', '?p COUNT(*) AS ?n', 'GROUP BY ?p');
SELECT answers('WHERE { ?p :alarm ?level } HAVING crossedAbove(seq, @, ?level)',
               '?p COUNT(*) AS ?n', 'GROUP BY ?p');
SELECT answers('HAVING EXISTS k ( GRAPH k { ?p :celsius ?v } ) AND (rising(seq, @) OR stuck(seq, @))',
               '?p SUM(?v) AS ?n', 'GROUP BY ?p');
SELECT answers('HAVING EXISTS k ( GRAPH k { ?p :celsius ?v } ) AND rising(seq, @)',
               '?p SUM(?v) AS ?n', 'GROUP BY ?p');

-- A script's macro hides the library's in the script's own calls only.
SELECT answers('HAVING neverFalls(seq, @)',
               extra => 'CREATE AGGREGATE neverFalls(seq, f(*)) AS EXISTS i ( GRAPH i { f(7) } )');
SELECT answers('HAVING rising(seq, @)',
               extra => 'CREATE AGGREGATE neverFalls(seq, f(*)) AS EXISTS i ( GRAPH i { f(7) } )');

-- No macro searches the window for each fact.
SELECT call, string_agg(DISTINCT cost, ', ')
FROM unnest(ARRAY['rising(seq, @)', 'falling(seq, @)', 'stuck(seq, @)', 'jump(seq, @, 3)',
                  'crossedAbove(seq, @, ?level)', 'crossedBelow(seq, @, 4)', 'peak(seq, @, ?top)',
                  'followedBy(seq, ?p a :Hot, @)']) AS call,
     unnest(ARRAY['?p :celsius *', '[ :madeBySensor ?p ; :hasSimpleResult * ]']) AS pattern,
     starql_explain('SELECT ?p FROM readings [NOW - 1h, NOW] -> 1m WHERE { ?p :alarm ?level } HAVING '
                    || replace(call, '@', pattern)) AS line,
     substring(line FROM 'constant \(.*?\)|logarithmic \(.*?\)|backward search|quadratic') AS cost
GROUP BY call ORDER BY call;
