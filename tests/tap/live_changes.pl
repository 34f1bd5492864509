# What becomes of results when rows behind the watermark, static data or the model change.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $node = LiveNode->create;
$node->sql('CALL feed(0, 300)');
$node->launch(@LiveNode::all);
$node->await_watermark(295);

# The second row lies in windows that are still open.
$node->sql('INSERT INTO readings VALUES (t(100.5), 1, 99), (t(292.5), 1, 99); CALL feed(301, 305)');
$node->await_watermark(300);
is($node->sql($node->status('totals', 'late_rows, verdict(name)')),
	'0|3 missing, 3 extra', 'untracked rows behind the watermark go unnoticed');
$node->sql('SELECT starql_refresh(name, t(100), t(300)) FROM starql.queries');
$node->results_ok(300, 'a refresh of running queries takes them in');
$node->sql('CALL feed(306, 400)');
$node->results_ok(395, 'also for the windows that were open');

$node->sql("SELECT starql_create_stream('readings', track_changes => true)");
my $late_rows = 0;
foreach my $change (
	[ 1, 'INSERT INTO readings VALUES (t(50.5), 2, 99)' ],
	[ 3, 'UPDATE readings SET celsius = 99 WHERE ts = t(140)' ],
	[ 60, 'DELETE FROM readings WHERE ts >= t(200) AND ts < t(220)' ],
	[ 1, 'INSERT INTO readings_1 VALUES (t(10.5), 1, 99)' ],
	[ 1, 'UPDATE readings_1 SET ts = t(330.5) WHERE ts = t(10.5)' ],
	[ 1, 'DELETE FROM readings_1 WHERE ts = t(140)' ],
	[ 1, "COPY readings FROM STDIN (FORMAT csv);\n2024-03-01 00:04:10.5Z,3,99\n\\.\n" ],
	[ 1, 'CREATE TABLE readings_4 PARTITION OF readings FOR VALUES IN (4);
	      INSERT INTO readings_4 VALUES (t(70), 4, 99)' ],
	[ 1, 'INSERT INTO readings VALUES (t(392.5), 2, 99)' ])
{
	my ($rows, $sql) = @$change;
	$node->sql($sql);
	$late_rows += $rows;
	$node->await('SELECT DISTINCT late_rows FROM starql.query_status', $late_rows);
	$node->results_ok(395, 'counted and repaired: ' . ($sql =~ s/\n.*//sr));
}
$node->sql('CALL feed(401, 500)');
$node->results_ok(495, 'a late row reaches the windows that were open');
is($node->sql($node->status('totals', 'late_rows')), $late_rows, 'rows on time are not late');

$node->sql(<<'SQL');
SELECT starql_stop('totals');
DELETE FROM readings WHERE ts = t(450);
SELECT starql_start('totals');
SQL
$node->await('SELECT DISTINCT late_rows FROM starql.query_status', $late_rows + 3);
$node->results_ok(495, 'a change while the query was stopped');

$LiveNode::queries{watched} = 'CREATE STREAM watched AS SELECT { ?probe MAX(?deg) AS ?top }
    FROM STREAM readings [NOW - 30s, NOW] -> 10s WHERE { ?probe a :Watched }
    HAVING EXISTS i IN seq ( GRAPH i { ?probe :celsius ?deg } ) GROUP BY ?probe';
$node->sql(<<'SQL');
SELECT starql_add_mapping('watched', ':probe{probe} a :Watched .',
                          'SELECT probe FROM limits WHERE celsius < 50'),
       starql_load_graph('inventory', '@prefix : <http://example.org/plant#> . :probe3 a :Boiler .');
SQL
$node->launch('watched');
$node->results_ok(495, 'before the model changes', 'watched');

# Each changes the answer of every pulse. A static table that is slow to read is not read in every
# cycle, so more readings come until one has seen the change.
my $now = 500;
foreach my $change (
	[ 'a static table', 'UPDATE limits SET celsius = 40 WHERE probe = 2' ],
	[ 'the ontology', q{SELECT starql_load_ontology('plant', '@prefix : <http://example.org/plant#> .
	      :Boiler <http://www.w3.org/2000/01/rdf-schema#subClassOf> :Watched .')} ],
	[ 'a graph', q{SELECT starql_drop('graph', 'inventory')} ],
	[ 'a mapping', q{SELECT starql_add_mapping('temperature', ':probe{probe} :celsius {celsius} .',
	      'SELECT probe, celsius + 100 AS celsius FROM readings')} ])
{
	my ($label, $sql) = @$change;
	my $former = "SELECT * FROM watched WHERE time < t($now) ORDER BY 1, 2";
	my $before = $node->sql($former);
	$node->sql($sql);
	my $seen;
	foreach (1 .. 20)
	{
		$node->sql("CALL feed($now + 1, $now + 100)");
		$now += 100;
		$node->await_watermark($now - 5, 'watched');
		last if $seen = $node->sql("SELECT verdict('watched', t($now - 100))") eq 'equal';
	}
	ok($seen, "a change of $label applies to later pulses");
	is($node->sql($former), $before, 'earlier results stay');
	like($node->sql("SELECT verdict('watched')"), qr/missing/, 'although a run now differs');
	$node->sql("SELECT starql_refresh('watched', t(0), t($now - 5))");
}
$node->results_ok($now - 5, 'a refresh brings them up to date', 'watched');

$node->stop;
done_testing();
