# A change of static data reaches the very next pulse, and the facts that are in its window already.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $node = LiveNode->create;
$node->sql(<<'SQL');
CREATE TABLE labels (probe integer, label text);
INSERT INTO labels VALUES (1, 'north');
CREATE TABLE gains (low integer, high integer, gain integer);
INSERT INTO gains VALUES (1, 3, 1);
CREATE VIEW calibrated AS
SELECT ts, probe, celsius * gain AS celsius FROM readings JOIN gains ON probe BETWEEN low AND high;
SELECT starql_create_stream('calibrated'),
       starql_add_mapping('labels', ':probe{probe} :label {label} .', 'SELECT * FROM labels'),
       starql_add_mapping('calibrated', ':probe{probe} :exact {celsius} .', 'SELECT * FROM calibrated'),
       starql_add_mapping('scaled', ':probe{probe} :scaled {x} .',
           'SELECT probe, celsius * gain AS x FROM readings, gains WHERE probe BETWEEN low AND high');
CALL feed(0, 100);
SQL

sub sum_of
{
	my ($name, $stream, $property) = @_;
	return "CREATE STREAM $name AS SELECT { SUM(?x) AS ?total } FROM STREAM $stream [NOW - 1m, NOW] -> 10s
	    HAVING EXISTS i IN seq ( GRAPH i { ?probe :$property ?x } )";
}

%LiveNode::queries = (
	labelled => 'CREATE STREAM labelled AS SELECT { ?label } FROM STREAM readings [NOW - 1m, NOW] -> 10s
	    WHERE { ?probe :label ?label } HAVING EXISTS i IN seq ( GRAPH i { ?probe :celsius ?deg } )',
	joined => sum_of('joined', 'readings', 'scaled'),
	viewed => sum_of('viewed', 'calibrated', 'exact'),
	lagged => 'CREATE STREAM lagged AS SELECT { ?probe } FROM STREAM readings 1h <- [NOW - 30m, NOW] -> 10s
	    WHERE { ?probe :limit ?limit }
	    HAVING EXISTS i IN seq ( GRAPH i { ?probe :celsius ?deg } AND ?deg > ?limit )');
my @near = qw(labelled joined viewed);
$node->launch(@near);
$node->results_ok(95, 'before the change');

$node->sql("UPDATE labels SET label = 'south'; UPDATE gains SET gain = 2; CALL feed(101, 120)");
$node->await_watermark(115);
is($node->sql("SELECT verdict('$_', t(95))"), 'equal', "$_ sees it") for @near;

# With all its facts in the window and none near the limit, the engine skips far ahead.
$node->sql('UPDATE limits SET celsius = 99; CALL feed(3800, 3800)');
$node->launch('lagged');
$node->await_watermark(3795, 'lagged');
$node->sql('UPDATE limits SET celsius = 10; CALL feed(3830, 3830)');
$node->await_watermark(3825, 'lagged');
is($node->sql("SELECT verdict('lagged', t(3795))"), 'equal', 'so does a query that had been silent');

$node->stop;
done_testing();
