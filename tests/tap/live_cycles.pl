# A cycle reads its new rows and not its window, and comes as often as its query asks.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $node = LiveNode->create('starql.max_live_workers = 1');
$node->sql(<<'SQL');
CREATE SEQUENCE reads;
CREATE FUNCTION counted(celsius integer) RETURNS integer STABLE LANGUAGE plpgsql AS
'BEGIN PERFORM nextval(''public.reads''); RETURN celsius; END';
SELECT starql_add_mapping('temperature', ':probe{probe} :celsius {celsius} .',
                          'SELECT probe, counted(celsius) AS celsius FROM readings');
CALL feed(0, 1000);
SQL
$LiveNode::queries{totals} =~ s/NOW - 30s/NOW - 1000s/;
$node->launch('totals');
$node->await_watermark(995);

my $reads = 'SELECT last_value FROM reads';
my $first = $node->sql($reads);
foreach my $now (1010, 1020, 1030)
{
	$node->sql("CALL feed($now - 9, $now)");
	$node->await_watermark($now - 5);
}
is(($node->sql($reads) - $first) * 995, $first * 30, 'each row is read as often as in the first cycle');
$node->becomes($node->status('totals', 'state, state_bytes > 0'),
	'running|t', 'the window is in memory');
$node->results_ok(1025, 'and gives the results of a run');

$node->register('rising');
$node->sql("SELECT starql_alter_query('rising', poll_interval => '1h'), starql_start('rising', t(0))");
$node->await_watermark(1025);
$node->sql('CALL feed(1031, 1100)');
$node->await_watermark(1095, 'totals');
is($node->sql($node->status('rising', 'watermark = t(1025)')), 't', 'a query keeps its own interval');
$node->sql("SELECT starql_alter_query('rising', poll_interval => '0')");
$node->results_ok(1095, 'and a new one applies at once');

$node->stop;
done_testing();
