# Each result is written exactly once, whichever process ends and whenever it does.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $node = LiveNode->create('restart_after_crash = on', 'max_prepared_transactions = 1');
my $states = 'SELECT DISTINCT state FROM starql.query_status';

sub terminate
{
	my ($processes) = @_;
	$node->await("SELECT count(*) > 0 FROM $processes");
	my $pids = $node->sql("SELECT array_agg(pid) FROM $processes");
	$node->sql("SELECT pg_terminate_backend(pid) FROM unnest('$pids'::integer[]) pid");
	$node->await("SELECT count(*) FROM pg_stat_activity WHERE pid = ANY ('$pids')", '0');
	return;
}

sub kill_worker
{
	my $offset = -s $node->logfile;
	kill('KILL', $node->sql($node->status('totals', 'pid'))) or die 'there is no worker to kill';
	$node->wait_for_log(qr/reinitializing.*ready to accept connections/s, $offset);
	return;
}

sub crash
{
	$node->stop('immediate');
	$node->start;
	return;
}

sub crash_and_resume
{
	crash();
	$node->sql('SELECT starql_resume_all()');
	return;
}

my @failures = (
	[ 'a terminated worker', sub { terminate('workers') } ],
	[ 'a terminated launcher and worker', sub { terminate($_) for qw(launchers workers) } ],
	[ 'SIGKILL', \&kill_worker ],
	[ 'an immediate shutdown', \&crash_and_resume ]);

$node->launch(@LiveNode::all);
$node->sql('CALL feed(0, 200)');
$node->results_ok(195, 'before any failure');

my $now = 200;
foreach my $failure (@failures)
{
	my ($label, $cause) = @$failure;
	$node->hold_worker('totals', $now + 50, "CALL feed($now + 1, $now + 100)");
	$cause->();
	$node->open_gate;
	$now += 100;
	$node->results_ok($now - 5, "$label in the middle of a transaction");
}
is( $node->sql($node->status('totals', 'rows_in, rows_out')),
	$node->sql("SELECT count(*), (SELECT count(*) FROM totals) FROM readings WHERE ts < t($now - 5)"),
	'each row is counted once');

my $workers = 'SELECT pid FROM workers ORDER BY 1';
my $before = $node->sql($workers);
terminate('launchers');
$node->sql("CALL feed($now + 1, $now + 100)");
$now += 100;
$node->results_ok($now - 5, 'a terminated launcher');
$node->becomes('SELECT count(*) FROM launchers', '1', 'it comes back');
is($node->sql($workers), $before, 'and keeps the workers');

$node->sql("BEGIN; INSERT INTO readings VALUES (t($now + 12.5), 1, 99); PREPARE TRANSACTION 'slow'");
$node->sql("CALL feed($now + 1, $now + 100)");
crash();
is($node->sql($states), 'no_worker', 'without preloading, a restart leaves no worker');
like($node->sql($node->status('totals', 'waiting_for')), qr/starql_resume_all/, 'and says what to do');
$node->results_ok(0, 'the watermark is true meanwhile');
is($node->sql('SELECT starql_resume_all()'), scalar @LiveNode::all, 'all are resumed');
$node->await($node->status('totals', "waiting_for ~ '^a prepared transaction'"));
$node->sql("COMMIT PREPARED 'slow'");
$now += 100;
$node->results_ok($now - 5, 'a prepared write that outlives the server');
is($node->sql('SELECT starql_resume_all()'), '0', 'nothing is left to resume');

$node->sql("SELECT starql_stop('rising')");
$node->append_conf('postgresql.conf', "shared_preload_libraries = 'starql'");
crash();
$node->sql("CALL feed($now + 1, $now + 100)");
$now += 100;
$node->results_ok($now - 5, 'preloaded, queries resume by themselves',
	grep { !/rising/ } @LiveNode::all);
is($node->sql($node->status('rising', 'state')), 'stopped', 'but not one that was stopped');
$node->sql("SELECT starql_start('rising')");

@failures = (@failures[ 0, 2 ], [ 'an immediate shutdown, preloaded,', \&crash ]);
foreach my $failure (@failures)
{
	my ($label, $cause) = @$failure;
	$node->start_writers($now + 1);
	$node->await_watermark($now + 100);
	$cause->();
	$now = $node->stop_writers;
	$node->results_ok($now - 5, "$label amid writers");
}

# Its work grows with the square of the window, so this backlog takes many transactions.
$node->sql("SELECT starql_unregister('$_', drop_results => true)") for reverse @LiveNode::all;
$node->sql('TRUNCATE readings; CALL feed(0, 6000)');
$LiveNode::queries{totals} = 'CREATE STREAM totals AS SELECT { ?probe SUM(?later - ?deg) AS ?rise }
    FROM STREAM readings [NOW - 1m, NOW] -> 10s
    HAVING EXISTS i < j IN seq (
        GRAPH i { ?probe :celsius ?deg } AND GRAPH j { ?probe :celsius ?later } ) GROUP BY ?probe';
$node->register('totals');
my $gate = 3000;
$node->hold_worker('totals', $gate, "SELECT starql_start('totals', t(0))");
foreach my $failure (@failures)
{
	my ($label, $cause) = @$failure;
	$gate += 900;
	$node->sql("UPDATE gate SET closed_from = t($gate)");
	$node->await_worker_at_gate;
	is($node->sql($node->status('totals', "state, watermark > t(0) AND watermark <= t($gate)")),
		'catching_up|t', "part of the backlog is committed before $label");
	$cause->();
}
$node->open_gate;
$node->results_ok(5995, 'failures in the middle of a backlog');

$node->stop;
done_testing();
