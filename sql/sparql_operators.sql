-- The operators of SPARQL's algebra, its solution modifiers and its query forms.
CREATE EXTENSION starql;
\set VERBOSITY terse

CREATE TABLE pumps (id integer PRIMARY KEY, name text, power numeric, feeds integer);
INSERT INTO pumps VALUES (1, 'feed', 1.5, 2), (2, 'drain', 7, 3), (3, 'drain', NULL, 2), (4, 'spare', NULL, NULL);
SELECT starql_set_prefix('', 'urn:plant:');
SELECT starql_add_mapping('urn:plant:pumps',
    ':p{id} a :Pump ; :name {name} ; :power {power} ; :feeds :p{feeds} .', 'TABLE pumps');
SELECT starql_load_graph('urn:plant:north', '@prefix : <urn:plant:> . :p1 :motor :m1, :m2 . :m1 :name "big" .'),
       starql_load_graph('urn:plant:south', '@prefix : <urn:plant:> . :p2 :motor :m3 ; :parts (:m3 :m4) .');
SELECT starql_load_mappings('urn:plant:rated', $$
    @prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix : <urn:plant:> .
    :Rated rr:logicalTable [ rr:sqlQuery "SELECT id FROM pumps WHERE power > 5" ] ;
           rr:subjectMap [ rr:template "urn:plant:p{id}" ; rr:class :Strong ; rr:graph :ratings ] . $$);

-- The rows of both engines, which must agree; in their own order if the query states one.
CREATE FUNCTION answer(query text, params jsonb = '{}') RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    answers text[];
    incremental text;
BEGIN
    FOREACH incremental IN ARRAY '{off,on}'::text[] LOOP
        PERFORM set_config('starql.enable_incremental', incremental, true);
        answers := answers || (
            SELECT coalesce(string_agg(translate(replace(bindings::text, 'urn:plant:', ''), '"', ''), ' '
                                       ORDER BY CASE WHEN query ~ 'ORDER BY[^}]*$' THEN n END,
                                                bindings::text COLLATE "C"), 'none')
            FROM starql_run(query, params => params) WITH ORDINALITY AS r(time, bindings, n));
    END LOOP;
    ASSERT answers[1] = answers[2], answers::text;
    RETURN answers[1];
END $$;

\pset format unaligned
\pset fieldsep '\n    '
\pset tuples_only on
SELECT query, answer(query) FROM unnest(ARRAY[
    -- A filter inside OPTIONAL chooses partners, and one outside chooses rows.
    'SELECT ?p ?w { ?p a :Pump OPTIONAL { ?p :power ?w FILTER (?w > 5) } }',
    'SELECT ?p ?w { ?p a :Pump OPTIONAL { ?p :power ?w } FILTER (?w > 5 || !BOUND(?w)) }',
    'SELECT ?p ?m { ?p :name ?n OPTIONAL { ?p :motor ?m FILTER (?n = "drain") } }',
    'SELECT ?p ?x { ?p a :Pump OPTIONAL { ?p :power ?x } OPTIONAL { ?p :name ?x } }',
    'SELECT ?p ?q ?w { ?p :name "drain" OPTIONAL { ?p :power ?w } ?q :power ?w }',
    'SELECT ?p ?m ?n { ?p :power [] OPTIONAL { ?p :motor ?m OPTIONAL { ?m :name ?n } } }',
    'SELECT ?p ?x { ?p :name "spare" OPTIONAL { ?p :power ?x FILTER (false) } }',
    'SELECT ?p { ?p :name ?n { FILTER BOUND(?n) } }',
    'SELECT ?p ?w { { ?p :name "drain" } UNION { ?p :power ?w } UNION { ?p :name "drain" } }',
    -- MINUS needs a shared variable, and EXISTS sees the values around it.
    'SELECT ?p { ?p a :Pump MINUS { ?p :power [] } }',
    'SELECT ?p { ?p :power [] MINUS { ?q :power [] } }',
    'SELECT ?p { ?p a :Pump OPTIONAL { ?p :power ?w } MINUS { VALUES ?w { 7.0 } } }',
    'SELECT ?p { ?p :power ?w FILTER NOT EXISTS { ?q :power ?v FILTER (?v > ?w) } }',
    'SELECT ?p { ?p a :Pump FILTER EXISTS { ?p :motor ?m } }',
    'SELECT ?p (EXISTS { [] :feeds ?p } AS ?fed) { ?p a :Pump }',
    'SELECT ?p { ?p :name ?n FILTER (?n = "spare" || EXISTS { ?q :name ?n FILTER (?q != ?p) }) }',
    'SELECT * { VALUES (?p ?n) { (:p1 UNDEF) (UNDEF "drain") (:p4 "feed") } ?p :name ?n }',
    'SELECT ?p ?q { ?p :power ?w BIND (IRI(CONCAT(STR(?p), "")) AS ?q) ?q :motor [] }',
    -- Aggregates and subqueries.
    'SELECT ?n (COUNT(*) AS ?c) (COUNT(?w) AS ?k) (AVG(?w) AS ?a) { ?p :name ?n OPTIONAL { ?p :power ?w } } GROUP BY ?n',
    'SELECT (COUNT(*) AS ?c) (SUM(?w) AS ?s) (AVG(?w) AS ?a) (MAX(?w) AS ?m) { :p4 :power ?w }',
    'SELECT (COUNT(DISTINCT *) AS ?c) (COUNT(*) AS ?all) { [] :name ?n }',
    'SELECT ?l (GROUP_CONCAT(DISTINCT ?n; SEPARATOR = "+") AS ?g) { [] :name ?n } GROUP BY (STRLEN(?n) AS ?l) HAVING (COUNT(*) > 1)',
    'SELECT ?p { ?p :power ?w { SELECT (MAX(?w) AS ?top) { [] :power ?w } } FILTER (?w = ?top) }',
    'SELECT ?n ?p { ?p :name ?n { SELECT ?n { ?p a :Pump ; :name ?n } ORDER BY ?p LIMIT 2 } }',
    -- Solution modifiers.
    'SELECT ?p { ?p a :Pump OPTIONAL { ?p :power ?w } } ORDER BY DESC(?w) ?p',
    'SELECT DISTINCT ?n { ?p a :Pump ; :name ?n } ORDER BY DESC(?p)',
    'SELECT ?n { ?p a :Pump ; :name ?n } ORDER BY ?n OFFSET 1 LIMIT 2',
    'SELECT DISTINCT ?n { ?p a :Pump ; :name ?n } ORDER BY ?n OFFSET 1 LIMIT 99999999999999999999',
    'SELECT ?n { ?p :name ?n } LIMIT 0',
    'SELECT ?k { VALUES (?v ?k) { (1.0 "b") (1 "c") (1e0 "a") } } ORDER BY ?v ?k',
    -- Paths. Pumps 2 and 3 feed each other.
    'SELECT ?q { :p1 :feeds+ ?q }',
    'SELECT ?p { ?p :feeds* :p3 }',
    'SELECT ?p { ?p :feeds+ ?p }',
    'SELECT ?q { :nothing :feeds* ?q }',
    'SELECT ?q { VALUES ?p { :nothing :p4 } ?p :feeds* ?q }',
    'SELECT ?n { ?p :name "feed" ; :feeds?/:name ?n }',
    'SELECT ?x { :p1 (:motor|:feeds/:motor|^:feeds) ?x }',
    'SELECT ?x { :p3 !(a|:name|^:name) ?x }',
    'SELECT ?x { :p2 :parts/rdf:rest*/rdf:first ?x }',
    'SELECT ?x { ?x :parts (:m3 []) }',
    'SELECT (COUNT(*) AS ?c) { ?p (:feeds/:feeds)+ ?q }',
    'SELECT ?x { :p1 (:motor?/:name|:feeds+/:motor)+ ?x }',
    'SELECT ?x { ?x (^(^:motor/(^:feeds)*))? :m3 }',
    'SELECT ?p ?q { ?p :name "feed" OPTIONAL { ?q ^:feeds+ ?p } }',
    'SELECT * { ?p :feeds* ?q FILTER (?p = :p3) } VALUES ?p { :nothing :p3 :p4 }',
    -- Named graphs.
    'SELECT ?g ?m { GRAPH ?g { [] :motor ?m } }',
    'SELECT ?g { GRAPH ?g { :p2 a ?class } }',
    'SELECT ?g ?c FROM NAMED :north FROM NAMED :south { GRAPH ?g { SELECT (COUNT(*) AS ?c) { [] :motor [] } } }',
    'SELECT ?n FROM :north { [] :name ?n }',
    'SELECT ?n FROM NAMED :north { [] :name ?n }',
    'SELECT ?n FROM :north { GRAPH :north { [] :name ?n } }',
    'SELECT ?p FROM :ratings { ?p a ?class }',
    -- The other forms.
    'CONSTRUCT { ?p :rated ?w . ?w :of ?p } WHERE { ?p a :Pump OPTIONAL { ?p :power ?w } }',
    'CONSTRUCT WHERE { ?p :name "drain" }',
    'CONSTRUCT { ?p a :First } { ?p a :Pump } ORDER BY DESC(?p) LIMIT 1',
    'DESCRIBE :p4 ?m { :p1 :motor ?m }',
    'ASK { ?p a :Pump } OFFSET 3',
    'ASK { ?p a :Pump } OFFSET 4']) query;
SELECT answer('SELECT ?m { GRAPH ?g { ?p :motor ?m } }', '{"g": {"type": "uri", "value": "urn:plant:south"}}');
SELECT answer('SELECT ?p { VALUES (?n ?p) { ("a" 1) ("b" 2) (UNDEF 3) } }', '{"n": "b"}');
\pset fieldsep ' | '

-- A graph that a column names can be asked for, but not enumerated.
BEGIN;
SELECT starql_load_mappings('kinds', $$
    @prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix : <urn:plant:> .
    :Kinds rr:logicalTable [ rr:tableName "pumps" ] ;
           rr:subjectMap [ rr:template "urn:plant:p{id}" ; rr:class :Listed ;
                           rr:graphMap [ rr:template "urn:kind:{name}" ] ] . $$);
SELECT answer('SELECT ?p { GRAPH <urn:kind:drain> { ?p a :Listed } }');
SELECT answer('SELECT * FROM NAMED <urn:kind:feed> FROM NAMED <urn:kind:spare> { GRAPH ?g { ?p a :Listed } }');
SELECT answer('SELECT * { GRAPH ?g { ?p a :Listed } }');
ROLLBACK;

-- Each solution gets a blank node of its own.
SELECT count(*), count(DISTINCT bindings->'subject')
FROM starql_run('CONSTRUCT { [] :of ?n ; a :Label } WHERE { ?p a :Pump ; :name ?n }');

-- The present is that of each run, and so are the random numbers.
SELECT starql_register('SELECT (NOW() AS ?now) (RAND() AS ?r) {}', 'moment');
SELECT a.now = now(), a.r <> b.r FROM moment_run() a, moment_run() b;

-- Column types follow the operators.
SELECT starql_register('SELECT ?q ?w (COUNT(*) AS ?c) { :p1 :feeds* ?q OPTIONAL { ?q :power ?w } } GROUP BY ?q ?w', 'reach');
SELECT pg_typeof(q), pg_typeof(w), pg_typeof(c) FROM reach_run() LIMIT 1;

SELECT starql_register('SELECT (SUM(?none) AS ?s) (AVG(?w * 1e0) AS ?a) { ?p :power ?w }', 'totals');
SELECT s, pg_typeof(s), a, pg_typeof(a) FROM totals_run();

-- A pattern that matches in one graph, or by one alternative of a path, deserves no warning.
SELECT query, (SELECT string_agg(message, '; ') FROM starql_validate(query)) FROM unnest(ARRAY[
    'ASK { GRAPH ?g { ?p :motor :m3 } }',
    'ASK { ?p :feeds|:power ?x }',
    'ASK { GRAPH ?g { ?p :motor :m9 } }']) query;

-- Nested repetitions are one recursion.
SELECT answer(format('SELECT ?q { :p1 %s:feeds%s ?q }', repeat('(', 30), repeat('/:feeds|:motor)+', 30)));

-- A walk starts only where the rest of the query lets it: all pairs of this chain would not fit.
BEGIN;
SELECT starql_add_mapping('chain', ':c{i} :next :c{j} .', 'SELECT i, i + 1 AS j FROM generate_series(1, 3000) i');
SET LOCAL starql.max_state_memory = '16MB';
SELECT pattern, (SELECT count(*) FROM starql_run('SELECT * ' || pattern)) FROM unnest(ARRAY[
    '{ ?s :next :c2 OPTIONAL { ?s :next+ ?o } }',
    '{ ?s :next :c2 { ?s :next+ ?o } UNION { ?o :next* ?s } }',
    '{ ?s :next :c2 { SELECT DISTINCT * { ?s :next+ ?o } } }',
    '{ ?s :next* ?o VALUES ?s { :c1 } }',
    '{ ?s :next+ ?o } VALUES ?o { :c3001 }',
    '{ ?s :next+ ?o FILTER (?s = :c1) }',
    '{ :c1 (:next/:next+)+ ?o }']) pattern;
ROLLBACK;
-- A table that only passes through is not held, and LIMIT and ASK stop reading it.
CREATE TABLE ticks AS SELECT n FROM generate_series(1, 20000) n;
ALTER TABLE ticks ADD PRIMARY KEY (n);
SELECT starql_add_mapping('ticks', ':t{n} :value {n} ; :pump :p1 .', 'TABLE ticks'),
       starql_add_mapping('last', ':t{n} :ratio {r} .', 'SELECT n, 1 / (20000 - n) AS r FROM ticks');
SET starql.max_state_memory = '256kB';
SELECT query, string_agg(bindings::text, ' ') FROM unnest(ARRAY[
    'SELECT ?n (COUNT(*) AS ?c) (SUM(?v) AS ?s) { ?t :value ?v ; :pump ?p OPTIONAL { ?p :name ?n } } GROUP BY ?n',
    'SELECT (?v / 5000 AS ?k) { { SELECT (COUNT(*) AS ?v) { ?t :value [] ; :value ?x } GROUP BY (?x > 5000) } } ORDER BY ?k LIMIT 1',
    'SELECT ?v { ?t :value ?v } ORDER BY DESC(?v) OFFSET 1 LIMIT 2',
    'SELECT (COUNT(*) AS ?c) { SELECT * { ?t :ratio ?r } OFFSET 5 LIMIT 100 }',
    'ASK { ?t :ratio ?r FILTER (?r + 1 = 1) }',
    'ASK { ?t :value ?v FILTER (?v + 1 = 20001) }']) query, starql_run(query)
GROUP BY query ORDER BY query COLLATE "C";
-- A cross product is not held either.
SELECT count(*), count(DISTINCT bindings) FROM starql_run(
    'SELECT ?a ?n { [] :value ?a . [] :value ?b . [] :name ?n FILTER (?a <= 200 && ?b <= 30) }');
SELECT count(*), count(DISTINCT bindings) FROM starql_run(
    'SELECT DISTINCT ?b ?a { [] :value ?a . [] :value ?b FILTER (?a <= 200 && ?b <= 150) }');
RESET starql.max_state_memory;

-- What VALUES or another pattern says of a variable narrows the statements.
SELECT jsonb_array_elements_text(e::jsonb->'sql') FROM unnest(ARRAY[
    'SELECT ?n { VALUES ?p { :p1 :p2 } ?p :feeds ?n }',
    'SELECT ?w { ?p :name "feed" OPTIONAL { ?p :power ?w } }']) query,
    starql_explain(query, format => 'json') e;
