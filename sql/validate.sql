-- starql_validate: the causes of answers that are empty, or fuller than their author meant.
CREATE EXTENSION starql;
SELECT starql_set_prefix('', 'http://e.org/');
CREATE TABLE probes (id integer PRIMARY KEY);
CREATE TABLE readings (id integer PRIMARY KEY, ts timestamptz NOT NULL, probe integer, celsius float8);
CREATE TABLE alarms (ts timestamptz NOT NULL, probe integer);
CREATE TABLE spare (ts timestamptz NOT NULL);
SELECT starql_create_stream(name) FROM unnest('{readings,alarms,spare}'::text[]) AS name;
SELECT starql_add_mapping('probes', ':probe{id} a :TempProbe . :tag{id} a :Tag .', 'SELECT id FROM probes');
SELECT starql_add_mapping('direct', ':probe{probe} :celsius {celsius} .',
                          'SELECT probe, celsius FROM readings');
SELECT starql_add_mapping('observed', ':obs{id} :madeBySensor :probe{probe} ; :result {celsius} .',
                          'SELECT id, probe, celsius FROM readings');
SELECT starql_add_mapping('alarms', ':probe{probe} a :Alarmed .', 'SELECT probe FROM alarms');
SELECT starql_load_ontology('plant', '<http://e.org/TempProbe>
    <http://www.w3.org/2000/01/rdf-schema#subClassOf> <http://e.org/Probe> .');
SELECT starql_load_ontology('other', '<http://e.org/Pump>
    <http://www.w3.org/2000/01/rdf-schema#subClassOf> <http://e.org/Machine> .',
    base => 'http://e.org/');
SELECT starql_load_graph('stock', '<http://e.org/pump1> a <http://e.org/Pump> .');

-- The clauses begin on line 2.
CREATE FUNCTION findings(clauses text) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT format(E'%s %s:%s %s\n  %s', severity, line, col, message, hint)
    FROM starql_validate(E'SELECT ?p FROM readings [NOW - 5m, NOW] -> 1m\n' || clauses) $$;
\pset format unaligned
\pset tuples_only on

-- A FORALL that silent subjects satisfy.
SELECT findings('WHERE { ?p a :Probe } HAVING FORALL i, ?v ( IF GRAPH i { ?p :celsius ?v } THEN ?v > 0 )');
SELECT findings('WHERE { ?p a :Probe } HAVING neverFalls(seq, ?p :celsius *)');
SELECT findings('WHERE { ?p a :Probe } HAVING neverFalls(seq, ?p :celsius *)
                 AND EXISTS k ( GRAPH k { ?p a :Probe } OR GRAPH k { ?p :celsius ?v } )');

-- None of these has a finding.
SELECT findings('HAVING neverFalls(seq, ?p :celsius *)');
SELECT findings('WHERE { ?p :celsius ?any } HAVING neverFalls(seq, ?p :celsius *)');
SELECT findings('WHERE { ?p a :Probe } HAVING neverFalls(seq, ?p :celsius *) AND NOT silent(seq, ?p :celsius *)');
SELECT findings('WHERE { ?p a :Probe } HAVING rising(seq, [ :madeBySensor ?p ; :result * ])');
SELECT findings('WHERE { ?p a :Probe } HAVING stuck(seq, ?p :celsius *) OR silent(seq, ?p :celsius *)');
SELECT findings('WHERE { ?p a :Probe } HAVING FORALL i ( GRAPH i { ?p :celsius ?v } )');
SELECT findings('WHERE { ?p a :Probe . :probe7 :celsius ?v }');

-- One observation at two states.
SELECT findings('WHERE TempProbe(p) AND madeBySensor(o, p)
HAVING FORALL t1, t2, y1, y2 IF result(o, y1)<t1> AND result(o, y2)<t2> AND t1 < t2 THEN y1 <= y2');
SELECT findings('HAVING jump(seq, ?o :madeBySensor ?p ; :result *, 5)');

-- An IF part that nothing matches.
SELECT findings('WHERE { ?p a :Probe } HAVING neverFalls(seq, ?p :celcius *)');
SELECT findings('WHERE { ?p a :Tag } HAVING neverFalls(seq, ?p :celsius *)');

-- Known names that do not match.
SELECT findings('WHERE { ?p a :Tag ; :celsius ?v }');
SELECT findings('WHERE { ?p a :Pump } HAVING EXISTS i ( GRAPH i { ?p :celsius ?v } )');
SELECT findings('WHERE { ?p a :Probe . :sensor7 :celsius ?v }');
SELECT findings('WHERE { ?p :celsius 5 }');
SELECT findings('WHERE { ?p a :Alarmed }');
SELECT findings(', STATIC ABOX <stock> WHERE { ?p a :Probe }');
SELECT findings(', TBOX <other> WHERE { ?p a :Probe }');
SELECT findings(', TBOX <other>, STATIC ABOX <stock> WHERE { ?p a :Probe }');
SELECT findings(', Spare [NOW - 5m, NOW] -> 1m WHERE { ?p a :Probe }');

-- Values of kinds that do not meet, and then some that do.
SELECT findings('WHERE { ?p :celsius ?v FILTER (?v > "90") }');
SELECT findings('WHERE { ?p :celsius ?v } HAVING NOT EXISTS i ( GRAPH i { ?p :celsius ?w } AND ?w != ?p )');
SELECT findings('HAVING EXISTS i < j IN seq ( GRAPH i { ?p :celsius ?v } AND GRAPH j { ?p :celsius ?w }
    AND TIME(j) - TIME(i) <= "PT5S"^^xsd:duration )');
SELECT findings('HAVING EXISTS i ( GRAPH i { ?p :celsius ?v } AND (?v < 0 OR TIME(i) + 5 > TIME(i)) )');
SELECT findings('WHERE { ?p :celsius ?v } GROUP BY ?p HAVING AGGREGATE MAX(?v) > true');
SELECT message FROM starql_validate('SELECT ?p FROM readings [NOW, NOW] -> 1m
    WHERE { ?p :celsius ?v FILTER (?v > ?limit) }', params => '{"limit": "90"}');
SELECT findings('HAVING EXISTS i < j IN seq ( GRAPH i { ?p :celsius ?v } AND GRAPH j { ?p :celsius ?w }
    AND TIME(j) - TIME(i) <= 5 AND j < max AND ?w - ?v > 1 AND ?p != :probe7
    AND TIME(i) > "2024-03-01T00:00:00Z"^^xsd:dateTime )');

-- Warnings keep their places when an error follows.
SELECT findings(', alarms [NOW - 1year, NOW] -> 1m WHERE { ?p a :Probe } HAVING ?v > 1');

-- A name and a bracket are two items if the name is a variable.
SELECT count(*) FROM starql_validate(
    'SELECT p (a - b) AS d FROM readings [NOW - 5m, NOW] -> 1m WHERE celsius(p, a) AND celsius(p, b)');
SELECT message FROM starql_validate(
    'SELECT q (a - b) AS d FROM readings [NOW - 5m, NOW] -> 1m WHERE celsius(p, a) AND celsius(p, b)');

-- A run gives no advice.
SELECT count(*) FROM starql_run('SELECT ?p FROM readings [NOW - 5m, NOW] -> 1m
    WHERE { ?p a :Probe } HAVING neverFalls(seq, ?p :celsius *)');

-- A registered query sees the macros, and its faults are shown where another query reads it.
SELECT starql_register('CREATE STREAM calm AS CONSTRUCT GRAPH NOW { ?p a :Calm }
    FROM readings [NOW - 5m, NOW] -> 1m WHERE { ?p a :Probe } HAVING neverRises(seq, ?p :celsius *)');
SELECT line, col, message FROM starql_validate('calm');
SELECT findings(', calm [NOW, NOW] WHERE { ?p a :Calm } USING PULSE WITH FREQUENCY = 1m');

-- Faults in a macro's pattern.
SELECT findings('HAVING rising(seq, [ :madeBySensor ?p ; :result * )');
SELECT findings('HAVING rising(seq, ?p :celsius *) AND ABS([ :result * ]) > 1');
SELECT message FROM starql_validate('SELECT ?p FROM readings [NOW, NOW] -> 1m HAVING rising(seq, '
                                    || repeat('[ :result ', 200) || '*' || repeat(']', 200) || ')');
