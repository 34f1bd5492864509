# Each limit of docs/limits.md gives its error in a server that has little memory and little time.
use strict;
use warnings;
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = PostgreSQL::Test::Cluster->new('limits');
$node->init(extra => [ '--encoding=UTF8', '--locale=C' ]);
$node->append_conf('postgresql.conf', "statement_timeout = '60s'\nlog_statement = none\nlog_min_error_statement = panic");
$node->append_conf('postgresql.conf', 'starql.max_live_workers = 0');
$node->start;
# Its backends inherit the cap.
my ($postmaster) = slurp_file($node->data_dir . '/postmaster.pid') =~ /^(\d+)/;
system_or_bail('prlimit', "--pid=$postmaster", '--data=' . (3 << 30));

$node->safe_psql('postgres', <<'SQL');
CREATE EXTENSION starql;
CREATE TABLE readings (ts timestamptz, probe integer, celsius float8);
INSERT INTO readings SELECT timestamptz '2024-03-01 00:00Z' + n * interval '1 second', n, n
FROM generate_series(1, 20000) n;
SELECT starql_create_stream('readings'), starql_set_prefix('', 'e:'),
       starql_add_mapping('celsius', ':p{probe} :celsius {celsius} .', 'SELECT * FROM readings');

-- So many copies of a text, in which # stands for the copy's number and ~ for the one before.
CREATE FUNCTION copies(count integer, pattern text, separator text = ' ') RETURNS text RETURN (
    SELECT string_agg(replace(replace(pattern, '#', n::text), '~', (n - 1)::text), separator)
    FROM generate_series(1, count) n);
CREATE FUNCTION nested(depth integer, opening text, inside text, closing text) RETURNS text
RETURN repeat(opening, depth) || inside || repeat(closing, depth);
CREATE FUNCTION run(query text, until timestamptz = NULL) RETURNS bigint
RETURN (SELECT count(*) FROM starql_run(query, until => until));
CREATE FUNCTION asking(condition text, head text = '?p') RETURNS text
RETURN format('SELECT { %s } FROM STREAM readings [NOW - 1m, NOW] -> 1m
               HAVING EXISTS i IN seq ( GRAPH i { ?p :celsius ?x } AND %s )', head, condition);
CREATE FUNCTION conflicts() RETURNS bigint RETURN (SELECT count(*) FROM starql_check_consistency());
CREATE FUNCTION exported() RETURNS bigint RETURN (SELECT count(*) FROM starql_export_rdf(true));
CREATE FUNCTION graph(document text) RETURNS bigint RETURN starql_load_graph('g', document);
CREATE FUNCTION ontology(axioms text) RETURNS bigint
RETURN starql_load_ontology('o', format('Prefix(:=<e:>) Ontology(%s)', axioms));
SQL

my $rdf = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="e:"';
my $choices = '#timeline 0..0. a(X) :- n(X), not b(X). b(X) :- n(X), not a(X).';
my $ever = q{'9999-01-01'};

# What is passed, the statement, and its message.
my @cases = (
	[ 'size of a document', q{graph(repeat(' ', 257 << 20))}, 'longer than 256 MB' ],
	[ 'size of a push', q{starql_push('s', repeat(' ', 257 << 20))}, 'longer than 256 MB' ],
	[ 'size of a query', q{run(repeat(' ', 17 << 20))}, 'longer than 16 MB' ],
	[   'size of parameters',
		q{starql_run('ASK {}', params => jsonb_build_object('x', repeat('x', 17 << 20)))},
		'longer than 16 MB' ],
	[   'triples of a document',
		q{graph(copies(2001, '<e:s#> <e:p> ' || string_agg(n::text, ',') || '.')) FROM generate_series(1, 2000) n},
		'more than 4000000 triples' ],
	[   'growth of a document',
		q{graph('@prefix : <e:' || repeat('x', 100000) || '> .' || copies(1000, ':s :p :o# .'))},
		'expands to too much text' ],
	[ 'nesting of Turtle', q{graph('<e:s> <e:p> ' || nested(101, '[ <e:p> ', '1', ']') || '.')}, 'nested too deeply' ],
	[   'nesting of XML',
		"graph('<rdf:RDF $rdf>' || nested(5001, '<e:C><e:p>', '', '</e:p></e:C>') || '</rdf:RDF>')",
		'nested too deeply' ],
	[   'nesting of classes',
		q{ontology('SubClassOf(:A ' || nested(101, 'ObjectComplementOf(', ':B', ')') || ')')},
		'nested too deeply' ],
	[ 'axioms', q{ontology(copies(2001, 'SubClassOf(ObjectUnionOf(' || copies(1000, ':A#') || ') :B#)'))}, 'too many axioms' ],
	[   'shared class expressions',
		q{starql_load_ontology('o', 'PREFIX owl: <http://www.w3.org/2002/07/owl#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
		  <e:A> rdfs:subClassOf _:b40 . _:b0 owl:complementOf <e:B> .'
		  || copies(40, '_:b# owl:unionOf (_:b~ _:b~) .'))},
		'class expressions are too large' ],
	[   'term maps',
		q{starql_load_mappings('m', format('@prefix rr: <http://www.w3.org/ns/r2rml#> .
		  <e:m> rr:logicalTable [ rr:tableName "readings" ] ; rr:subject <e:s> ; rr:predicateObjectMap
		  [ rr:predicate %1$s ; rr:object %1$s ; rr:graph %1$s ] .', copies(200, '<e:n#>', ',')))},
		'too many term maps' ],

	[ 'tokens of STARQL', q{run(asking(copies(25001, '?x > #', ' OR ')))}, 'more than 100000 tokens' ],
	[ 'tokens of SPARQL', q{run('ASK { VALUES ?x { ' || copies(100001, '#') || ' } }')}, 'more than 100000 tokens' ],
	[ 'tokens of LARS', q{run('a :- b. ' || copies(20001, 'p(#).'))}, 'more than 100000 tokens' ],
	[ 'nesting of STARQL', q{run(asking(nested(101, '(', '?x > 1', ')')))}, 'nested too deeply' ],
	[ 'nesting of SPARQL', q{run('ASK ' || nested(101, '{', '', '}'))}, 'nested too deeply' ],
	[ 'nesting of LARS', q{run('a :- ' || nested(101, '(', 'b', ')') || '.')}, 'nested too deeply' ],
	[ 'arithmetic of LARS', q{run('a(X) :- X = ' || copies(102, '#', ' + ') || '.')}, 'more than 100 levels' ],
	[ 'arithmetic', q{run(asking('?x > ' || copies(202, '#', ' + ')))}, 'more than 200 levels' ],
	[   'depth of a cascade',
		q{run(replace(copies(102, 'CREATE STREAM s# AS CONSTRUCT GRAPH NOW { ?p :celsius ?x }
		  FROM STREAM s~ [NOW - 1m, NOW] -> 1m HAVING EXISTS i IN seq ( GRAPH i { ?p :celsius ?x } );'),
		  ' s0 ', ' readings '))},
		'nested too deeply' ],
	[   'depth with macros',
		q{run('CREATE AGGREGATE OPERATOR m0(?v) AS ?v > 1;'
		  || copies(10, 'CREATE AGGREGATE OPERATOR m#(?v) AS ' || repeat('NOT ', 50) || 'm~(?v);') || asking('m10(?x)'))},
		'nested too deeply' ],
	[   'size with macros',
		q{run('CREATE AGGREGATE OPERATOR m0(?v) AS ?v > 1;'
		  || copies(40, 'CREATE AGGREGATE OPERATOR m#(?v) AS m~(?v) OR m~(?v);') || asking('m40(?x)'))},
		'too large when expanded' ],
	[ 'conditions', q{run(asking('(' || copies(1001, '?x > #', ' OR ') || ')'))}, 'more than 1000 conditions' ],
	[ 'columns', q{run(asking('?x > 1', copies(1001, '(?x + #) AS ?c#')))}, 'more than 1000 columns' ],
	[   'variables',
		q{run(asking(copies(11, 'EXISTS j IN seq ' || copies(1000, '?v#', ', ') || ' ( ?x > 1 )', ' AND ')))},
		'more than 10000 variables' ],
	[ 'triples of a pattern', q{run('ASK { ' || copies(1001, '?s :celsius # .') || ' }')}, 'more than 1000 triples' ],
	[   'triples of a query',
		q{run('ASK { ' || copies(11, '{ ' || copies(1000, '?s :celsius # .') || ' }', ' UNION ') || ' }')},
		'more than 10000 triple patterns' ],
	[   'variables that branches lack',
		q{run('SELECT ?a1 { ' || copies(2000, '{ ?a# :celsius ?b# }', ' UNION ') || ' }')},
		'too large when expanded' ],
	[ 'an instant', q{run('#timeline 0..9999999999999. a.')}, 'out of range' ],
	[ 'a duration', q{run(replace(asking('?x > 1'), '- 1m', '- 400000d'))}, 'longer than 1000 years' ],
	[   'a count window',
		q{run('SELECT * FROM STREAM readings [TRIPLES 1000000000001] { ?s ?p ?o }')},
		'more than 1000000000000' ],

	[   'rewritings',
		q{ontology(copies(20, 'SubClassOf(:A# ObjectSomeValuesFrom(:p# owl:Thing))')),
		  run('SELECT ?x { ' || copies(20, '?x :p# [] .') || ' }')},
		'too many rewritings' ],
	[   'a chain of unnamed variables',
		q{ontology('SubClassOf(:A ObjectSomeValuesFrom(:p :A))'),
		  run('SELECT ?x { ?x :p _:b0 . ' || copies(201, '_:b~ :p _:b# .') || ' }')},
		'nested too deeply' ],
	[   'matches of a triple',
		q{starql_add_mapping('many', copies(10001, ':q#-{probe} a :A .'), 'SELECT * FROM readings'),
		  run('SELECT * { ?x a :A }')},
		'more than 10000 ways' ],
	[   'inferences of an export',
		q{ontology(copies(2000, 'SubClassOf(:A# :A~)')), exported()},
		'more than 1000000 inferences' ],
	[   'consistency checks',
		q{ontology('DisjointObjectProperties(' || copies(150, ':p#') || ')'),
		  graph(copies(150, '<e:s> <e:p#> <e:o#> .')), conflicts()},
		'more than 10000 checks' ],
	[   'disjoint classes',
		q{ontology('DisjointClasses(' || copies(10001, ':A#') || ')'),
		  graph(copies(10001, '<e:s> a <e:A#> .')), conflicts()},
		'more than 10000 checks' ],

	[   'pulses of STARQL',
		"run('SELECT { ?p } FROM STREAM readings [NOW - 1s, NOW] -> 1s
		      HAVING ?p = :p1 AND NOT EXISTS i IN seq ( GRAPH i { ?p :celsius ?x } )', $ever)",
		'more than 100000000 pulses' ],
	[   'pulses of RSP-QL',
		"run('ASK FROM STREAM readings [RANGE 1s STEP 1s] { ?p :celsius 1 }', $ever)",
		'more than 100000000 pulses' ],
	[ 'pulses of LARS', q{run('#timeline 0..1000000000. a :- now > 3.')}, 'more than 100000000 pulses' ],
	[ 'atoms of a recursion', q{run('#timeline 0..0. n(0). n(X + 1) :- n(X).')}, 'derives too many atoms' ],
	[ 'answer streams', "run('$choices' || copies(14, 'n(#).'))", 'more than 10000 answer streams' ],
	[   'a computed string',
		q{run('SELECT ?s9 { BIND("' || repeat('x', 1 << 20) || '" AS ?s0) ' || copies(9, 'BIND(CONCAT(?s~, ?s~) AS ?s#)') || ' }')},
		'longer than 256 MB' ],
	[   'digits of a number',
		q{run('SELECT ?n12 { BIND(123456789 AS ?n0) ' || copies(12, 'BIND(?n~ * ?n~ AS ?n#)') || ' }')},
		'more than 10000 digits' ],
	[ 'a regular expression', q{run('ASK { FILTER REGEX("a", "a{1001}") }')}, 'too large' ],
	[   'classes of a regular expression',
		q{run('ASK { FILTER REGEX("a", "' || nested(101, '[a-', '[b]', ']') || '") }')},
		'nested too deeply' ],
	[   'depth of the reference evaluator',
		q{set_config('starql.enable_incremental', 'off', true), run('ASK { ' || copies(1001, 'BIND(RAND() + # AS ?v#)') || ' }')},
		'nested too deeply' ],
	[   'a translation',
		q{starql_translate('SELECT { ?p } FROM STREAM readings [NOW - 1m, NOW] -> 1m HAVING '
		  || copies(400, 'EXISTS i IN seq ( GRAPH i { ?p :celsius ?x } AND ?x > # AND STRAFTER(STR(?p), ?long) > "" )', ' OR '),
		  'postgresql', params => jsonb_build_object('long', repeat('''', 60000)))},
		'longer than 64 MB' ],
	[   'a translated expression',
		q{starql_translate(asking('STR(?p) = "' || repeat('x', 2 << 20) || '"'), 'postgresql')},
		'longer than 1 MB' ],
	[   'state',
		q{run('SELECT ?a ?b (COUNT(*) AS ?n) { { ?p :celsius ?a } UNION { ?p :none ?a }
		       { ?q :celsius ?b } UNION { ?q :none ?b } } GROUP BY ?a ?b')},
		'exceeds',
		'53200' ]);

foreach my $case (@cases)
{
	my ($limit, $call, $message, $state) = @$case;
	$state //= '54000';
	my $errors = ($node->psql(
			'postgres', "BEGIN; SELECT $call; ROLLBACK",
			extra_params => ['--set=VERBOSITY=verbose']))[2];
	like($errors, qr/ERROR:  $state: [^\n]*\Q$message\E/, $limit);
}

is( $node->safe_psql(
		'postgres', "SELECT run(replace(asking('?x = 1'), '-> 1m', '-> 1ms'), $ever)"),
	60001,
	'pulses that can be skipped have no limit');
is( $node->safe_psql(
		'postgres', "BEGIN; SELECT ontology(copies(3500, 'SubClassOf(:A# :A~)') || 'ClassAssertion(:A5 :i)'),
		run('SELECT * { :i a ?class }'); ROLLBACK"),
	'3500|6',
	'nor have the inferences that nothing supplies');

$node->safe_psql('postgres', "CREATE DATABASE plant");
$node->safe_psql('plant', "CREATE EXTENSION starql; SELECT starql_create_rdf_stream('notes'),
    starql_register('ASK FROM STREAM notes [RANGE 1s STEP 1s] {}', 'noted')");
my @warnings;
# Those two count as well, since this server has no worker to find that they are idle.
foreach my $number (3 .. 65)
{
	$node->safe_psql('postgres', "CREATE DATABASE plant$number TEMPLATE plant STRATEGY file_copy");
	push @warnings, "$number: $1"
	  if ($node->psql("plant$number", "SELECT starql_start('noted')"))[2] =~ /(?:WARNING|ERROR):  (.*)/;
}
is_deeply(\@warnings, ['65: too many databases have live queries'], 'databases with live queries');

unlike(slurp_file($node->logfile), qr/terminated by signal/, 'no process has died');

$node->stop;
done_testing();
