# Queries share a bounded pool of workers, and make do with the processes that the server has.
use strict;
use warnings;
use LiveNode;
use Test::More;

# The launcher of logical replication would take one of max_worker_processes.
my $node = LiveNode->create('max_logical_replication_workers = 0');
my $pool = "SELECT count(*), (SELECT count(DISTINCT pid) FROM starql.query_status) FROM workers";
my $states = 'SELECT DISTINCT state FROM starql.query_status';
my $processes = 'SELECT count(*) FROM (TABLE workers UNION ALL TABLE launchers) p';

my @copies = map { "totals_$_" } 1 .. 10;
$LiveNode::queries{$_} = $LiveNode::queries{totals} =~ s/totals/$_/r for @copies;
$node->launch(@LiveNode::all, @copies);
$node->sql('CALL feed(0, 200)');
$node->results_ok(195, 'more queries than the server has processes');
is($node->sql($pool), '2|2', 'share two workers');

my $now = 200;

sub feed
{
	$node->sql("CALL feed($now + 1, $now + 100)");
	$now += 100;
	return;
}

foreach my $size (4, 1)
{
	$node->start_writers($now + 1);
	$node->configure('starql.max_live_workers', $size);
	$node->becomes($pool, "$size|$size", "the pool becomes $size amid writers");
	$now = $node->stop_writers;
	feed();
	$node->results_ok($now - 5, 'queries that change workers lose nothing');
}

$node->configure('starql.max_live_workers', 0);
$node->becomes($states, 'no_worker', 'a pool of none');
like($node->sql($node->status('totals', 'waiting_for')),
	qr/starql\.max_live_workers/, 'names the setting');
feed();
$node->configure('starql.max_live_workers', 2);
$node->results_ok($now - 5, 'queries come back with the pool');

# The launcher takes one process.
sub restart_with
{
	my ($processes) = @_;
	$node->append_conf('postgresql.conf', "max_worker_processes = $processes");
	$node->restart;
	feed();
	return $node->complaints('SELECT starql_resume_all()');
}

like(restart_with(0), qr/WARNING: .*max_worker_processes/s, 'no process for the launcher: a warning');
is($node->sql($states), 'no_worker', 'and no worker');

restart_with(1);
$node->await('SELECT count(*) FROM launchers', '1');
is($node->sql("SELECT DISTINCT state, waiting_for ~ 'max_worker_processes' FROM starql.query_status"),
	'no_worker|t', 'no process for a worker: the status names the setting');
$node->sql("SELECT starql_step('totals')");
$node->results_ok($now - 5, 'starql_step needs none', 'totals');

restart_with(2);
$node->results_ok($now - 5, 'one worker stands in for the other');
is($node->sql($pool), '1|1', 'and has all queries');

$node->create_plant('second');
$node->sql('CALL feed(0, 200)');
$node->launch('totals');
is($node->sql($states), 'no_worker', 'another database finds no process');
$node->safe_psql('plant', 'SELECT starql_stop(name) FROM starql.queries');
$node->results_ok(195, 'until one is free');

$node->sql("SELECT starql_stop('totals')");
$node->becomes($processes, '0', 'with no query started, no process stays');

$node->stop;
done_testing();
