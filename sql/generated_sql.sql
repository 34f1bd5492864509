-- The SQL of a pattern: what keys, templates and filters make of it, and what the server then does.
CREATE EXTENSION starql;
SELECT starql_set_prefix('', 'urn:plant:');
\pset format unaligned
\pset fieldsep '\n    '
\pset tuples_only on

CREATE FUNCTION statements(query text) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT jsonb_array_elements_text(plan::jsonb -> 'sql') FROM starql_explain(query, format => 'json') plan $$;
CREATE FUNCTION sql(query text) RETURNS text LANGUAGE sql AS $$
    SELECT coalesce(string_agg(replace(replace(each, '"public".', ''), '"', ''), E'\n    '), 'no statement')
    FROM statements(query) each $$;

CREATE TABLE site (id integer PRIMARY KEY, city text NOT NULL);
CREATE TABLE pump (id integer PRIMARY KEY, name text NOT NULL, serial text, kind integer,
                   site_id integer NOT NULL REFERENCES site, built date, power float8, price numeric);
CREATE TABLE visit (site_id integer, who text);
SELECT starql_load_ontology('plant', $$
    @prefix : <urn:plant:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    :Pump rdfs:subClassOf :Device . :site rdfs:domain :Device ; rdfs:range :Site .
    :Piston rdfs:subClassOf :Positive . :Gear rdfs:subClassOf :Positive . $$);
SELECT starql_load_mappings('plant', $$
[PrefixDeclaration]
: urn:plant:

[MappingDeclaration] @collection [[
mappingId pumps
target    :pump/{id} a :Pump ; :label {name} ; :serial {serial} ; :site :site/{site_id} ;
          :built {built} ; :power {power} ; :price {price} ; :model :model/{name}-{kind} .
source    SELECT * FROM pump

mappingId pistons
target    :pump/{id} a :Piston .
source    SELECT id FROM pump WHERE kind = 1

mappingId gears
target    :pump/{id} a :Gear .
source    SELECT id FROM pump WHERE kind = 2

mappingId sites
target    :site/{id} a :Site ; :city {city} .
source    SELECT * FROM site

mappingId visits
target    :site/{site_id} :visitor {who} .
source    SELECT * FROM visit
]]$$);

SELECT query, sql(query) FROM unnest(ARRAY[
    -- Saturation: contained definitions go, also by a foreign key, and filters of one table merge.
    'SELECT * { ?p a :Device }',
    'SELECT * { ?s a :Site }',
    'SELECT * { ?p a :Positive }',
    -- Templates.
    'SELECT * { ?x :label ?n ; :city ?c }',
    'SELECT * { <urn:plant:pump/17> :label ?n }',
    'SELECT * { <urn:plant:pump/017> :label ?n }',
    'SELECT * { <urn:plant:pump/abc> :label ?n }',
    'SELECT * { ?p :model <urn:plant:model/a-b-1> }',
    -- Keys, foreign keys and nulls.
    'SELECT * { ?p :label ?n ; :serial ?s }',
    'SELECT * { ?p :site ?s . ?s a :Site }',
    'SELECT * { ?p :site [ :city ?c ] }',
    -- Duplicates.
    'SELECT DISTINCT ?s { ?p :site ?s }',
    'SELECT * { ?s :visitor ?who }',
    'SELECT DISTINCT ?s { ?s :visitor ?a, ?b }',
    -- Constants and filters.
    'SELECT * { ?p :built "2020-01-02"^^xsd:date ; :price 12.5 ; :power 3.0E1 }',
    'SELECT * { ?p :label ?n FILTER (?p IN (<urn:plant:pump/1>, <urn:plant:pump/2>, <urn:plant:site/1>)) }',
    'SELECT * { ?p :label ?n FILTER (?p = <urn:plant:site/1>) }',
    $$SELECT * { ?p :label ?n FILTER (?n = "it's \\ -- ") }$$,
    'SELECT * { ?p :power ?w ; :built ?d FILTER (10 < ?w && !(?d >= "2020-01-02"^^xsd:date)) }',
    'SELECT * { ?p :price ?a ; :site ?s . ?q :price ?b ; :site ?s FILTER (?a < ?b) }',
    'SELECT * { ?p :price ?a ; :label ?n FILTER (?a > 1 || ?n > "m") }']) query;

-- Keys show through views and come from grouping. Constants reach computed values, the factors of a long
-- join, and a table that is joined to a few facts.
CREATE VIEW active AS SELECT name, id AS number, serial FROM pump WHERE kind > 0;
CREATE VIEW doubled AS SELECT id, name, generate_series(1, 2) AS copy FROM pump;
SELECT starql_add_mapping('active', ':pump/{number} :activeName {name} ; :activeSerial {serial} .', 'TABLE active'),
       starql_add_mapping('doubled', ':pump/{id} :twinName {name} ; :copy {copy} .', 'TABLE doubled'),
       starql_add_mapping('totals', ':site/{site_id} :pumps {n} ; :top {top} .',
                          'SELECT site_id, count(*) AS n, max(kind) AS top FROM pump GROUP BY site_id'),
       starql_add_mapping('loud', ':pump/{id} :loudName {loud} .', 'SELECT id, upper(name) AS loud FROM pump'),
       starql_add_mapping('ratio', ':pump/{id} :ratio {r} .', 'SELECT id, 10 / kind AS r FROM pump WHERE kind <> 0'),
       starql_load_graph('spares', '<urn:plant:pump/4> a <urn:plant:Spare> . <urn:plant:pump/9> a <urn:plant:Spare> .');
SELECT query, regexp_replace(sql(query), '\n {5,}|\n {1,3}(?! )', ' ', 'g') FROM unnest(ARRAY[
    'SELECT * { ?p :activeName ?n ; :activeSerial ?s }',
    'SELECT * { ?p :twinName ?n ; :copy ?c }',
    'SELECT * { ?s :pumps ?n ; :top ?t }',
    'SELECT * { ?p :loudName "FEED" }',
    'SELECT * { ?p :ratio 5 }',
    'SELECT * { ?s :visitor ?a, ?b, ?c, ?d, ?e, "Ann" }',
    'SELECT * { ?p a :Spare ; :label ?n }']) query;

-- Duplicates go before they can multiply in a join, and a cast stays behind its guard.
CREATE TABLE sale AS SELECT i % 2 AS shop, 'name ' || i % 2 AS name, 'city' AS city, i AS amount,
                            (ARRAY['a', 'b', 'c', 'x'])[1 + i % 4] AS sort, CASE WHEN i % 4 = 3 THEN 'x' ELSE '1' END AS code
FROM generate_series(1, 4000) i;
SELECT starql_add_mapping('shops', ':shop/{shop} :shopName {name} ; :in {city} .', 'TABLE sale'),
       starql_add_mapping('busy', ':shop/{shop} a :Busy .', 'SELECT shop FROM sale WHERE amount > 10');
SELECT count(starql_add_mapping(sort, ':sale/{amount} a :Coded .',
                                format('SELECT amount FROM sale WHERE code::integer > 0 AND sort = %L', sort)))
FROM unnest('{a, b, c}'::text[]) sort;
SELECT query, sql(query), (SELECT count(*) FROM starql_run(query))
FROM unnest(ARRAY['SELECT * { ?s a :Busy ; :shopName ?n ; :in "city" }', 'SELECT * { ?s a :Coded }']) query;

-- Equal numbers may differ in their text.
CREATE TABLE size AS SELECT 1 AS shop, unnest('{2.5, 2.50}'::numeric[]) AS inches;
SELECT starql_add_mapping('sizes', ':shop/{shop} :size {inches} .', 'SELECT shop, inches::text FROM size');
SELECT bindings -> 'i' FROM starql_run('SELECT ?i { ?s a :Busy ; :shopName ?n ; :size ?i }') ORDER BY 1;

-- A filter that equates two patterns joins them.
INSERT INTO site SELECT i, 'city ' || i FROM generate_series(1, 5000) i;
SET starql.max_state_memory = '16MB';
SELECT (SELECT count(*) FROM starql_run(format('SELECT %s * { ?x :city ?a . ?y :city ?b FILTER (%s) }', form, condition)))
FROM unnest(ARRAY['', 'DISTINCT']) form, unnest(ARRAY['?a = ?b', 'sameTerm(?x, ?y)']) condition;
RESET starql.max_state_memory;

-- A foreign key that does not hold of every row is not used.
ALTER TABLE pump DROP CONSTRAINT pump_site_id_fkey, ADD FOREIGN KEY (site_id) REFERENCES site NOT VALID;
SELECT sql('SELECT * { ?s a :Site }');

-- A hundred columns: one scan with a key of either kind, and each triple once without any.
SELECT string_agg(format('c%s integer DEFAULT %s', i, i), ', ') AS columns,
       string_agg(format(':p%s {c%s}', i, i), ' ; ') AS target,
       string_agg(format(':p%s ?v%s', i, i), ' ; ') AS pattern
FROM generate_series(1, 100) i \gset
CREATE TABLE keyed (id integer PRIMARY KEY, :columns);
CREATE TABLE wide (ts timestamptz DEFAULT '2024-03-01Z', id integer, :columns);
INSERT INTO keyed (id) VALUES (1), (2);
INSERT INTO wide (id) VALUES (1), (2);
SELECT starql_create_stream('wide');
SELECT ':row{id} ' || :'target' || ' .' AS target, 'SELECT * { ?s ' || :'pattern' || ' }' AS static,
       'SELECT { ?s COUNT(?v100) AS ?n } FROM STREAM wide [NOW, NOW] -> 1m HAVING EXISTS i IN seq ( GRAPH i { ?s '
       || :'pattern' || ' } ) GROUP BY ?s' AS windowed \gset
CREATE FUNCTION cost(query text) RETURNS text LANGUAGE sql AS $$
    SELECT format('%s tables, %s scans, %s rows',
                  (SELECT sum(regexp_count(each, '"public"')) FROM statements(query) each),
                  (SELECT count(*) FROM starql_explain(query) line WHERE line ~ '\d\. Scan'),
                  (SELECT count(*) FROM starql_run(query))) $$;
SELECT starql_add_mapping('wide', :'target', 'TABLE keyed');
SELECT cost(:'static');
SELECT starql_add_mapping('wide', :'target', 'TABLE wide', unique_key => '{id, ts}');
SELECT cost(:'windowed');
SELECT starql_add_mapping('wide', :'target', 'TABLE wide');
INSERT INTO wide (id) SELECT 1 FROM generate_series(1, 5);
SELECT count(*) FROM starql_run(:'static');
SELECT bindings FROM starql_run(:'windowed') ORDER BY 1;
SELECT starql_drop('mappings', 'wide');

-- Indexes and partitions, through a view, in another schema and under awkward names.
CREATE SCHEMA "Plant Data";
CREATE TABLE "Plant Data"."Log" ("At" timestamptz NOT NULL, "Unit" integer, "Level ""%""" integer)
    PARTITION BY LIST ("Unit");
CREATE TABLE unit_1 PARTITION OF "Plant Data"."Log" FOR VALUES IN (1) PARTITION BY RANGE ("At");
CREATE TABLE unit_1_early PARTITION OF unit_1 FOR VALUES FROM (MINVALUE) TO ('2024-03-02Z');
CREATE TABLE unit_1_late PARTITION OF unit_1 FOR VALUES FROM ('2024-03-02Z') TO (MAXVALUE);
CREATE TABLE unit_2 PARTITION OF "Plant Data"."Log" FOR VALUES IN (2);
INSERT INTO "Plant Data"."Log"
SELECT timestamptz '2024-03-01Z' + i * interval '10 s', 1 + i % 2, i FROM generate_series(1, 20000) i;
CREATE INDEX ON "Plant Data"."Log" ("Level ""%""");
ANALYZE "Plant Data"."Log";
CREATE VIEW "Plant Data"."Levels" AS SELECT "At", "Unit", "Level ""%""" AS "Level" FROM "Plant Data"."Log";
SELECT starql_create_stream('levels', '"Plant Data"."Levels"');
SELECT starql_add_mapping('levels', ':unit{Unit} :level {Level} ; :seen {At} .', 'TABLE "Plant Data"."Levels"');

CREATE FUNCTION scans(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (FORMAT json) ' || statements(query) INTO plan
    USING timestamptz '2024-03-02 12:00Z', timestamptz '2024-03-04Z';
    RETURN (SELECT string_agg(concat(node ->> 'Relation Name',
                                     CASE WHEN node ?| '{Index Cond, Recheck Cond}' THEN ' by index' END), ', ')
            FROM jsonb_path_query(plan, 'strict $.** ? (exists (@."Relation Name"))') node);
END $$;
SELECT query, scans(query), (SELECT count(*) FROM starql_run(query)) FROM unnest(ARRAY[
    'SELECT * { :unit2 :level ?l }',
    'SELECT * { ?u :level ?l FILTER (?u = :unit1 && ?l > 19990.5) }',
    'SELECT * { :unit1 :seen ?t FILTER (?t < "2024-03-01T01:01:00+01:00"^^xsd:dateTime) }',
    'SELECT { ?l } FROM STREAM levels [NOW, NOW] -> 10s '
    'HAVING EXISTS i IN seq ( GRAPH i { :unit1 :level ?l } AND ?l > 19990 )']) query;
