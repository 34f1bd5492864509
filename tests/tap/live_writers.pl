# Workers lose no row to a slow commit, wait for no one who does not write, and block no writer.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $node = LiveNode->create('max_prepared_transactions = 1', 'autovacuum = off');
my $waiting_for = 'SELECT DISTINCT waiting_for FROM starql.query_status';

# Returns the session, and what a query says while it waits for it.
sub open_write
{
	my ($table, $seconds) = @_;
	my $session = $node->session("BEGIN; INSERT INTO $table VALUES (t($seconds), 1, 99)");
	my $pid = $session->query_safe('SELECT pg_backend_pid()');
	return ($session, qq{the open transaction of process $pid that writes to stream "readings"});
}

sub finish
{
	my ($session, $how) = @_;
	$session->query_safe($how);
	$session->quit;
	return;
}

my ($slow, $reason) = open_write('readings', 42.5);
$node->sql('CALL feed(0, 200)');
$node->launch(@LiveNode::all);
$node->becomes($waiting_for, $reason, 'queries registered during a write wait for it');
is($node->sql('SELECT count(*) FROM totals'), '0', 'and write nothing');
finish($slow, 'COMMIT');
$node->results_ok(195, 'registration during an open write');

my $now = 200;
foreach my $case ([qw(readings COMMIT)], [qw(readings_1 COMMIT)], [qw(readings ROLLBACK)])
{
	my ($table, $how) = @$case;
	($slow, $reason) = open_write($table, $now + 12.5);
	$node->sql("CALL feed($now + 1, $now + 100)");
	$node->await($waiting_for, $reason);
	is($node->sql("SELECT every(watermark = t($now - 5)) FROM starql.query_status"),
		't', "a write into $table holds the watermark");
	finish($slow, $how);
	$now += 100;
	$node->results_ok($now - 5, "a slow $how into $table");
}

# The status names one writer at a time.
my %writers = reverse map { open_write('readings', $_) } (512.5, 562.5);
$node->sql('CALL feed(501, 600)');
while (%writers)
{
	my $reasons = join ', ', map { "'$_'" } keys %writers;
	$node->await("SELECT waiting_for IN ($reasons) FROM ($waiting_for) w");
	finish(delete $writers{ $node->sql($waiting_for) }, 'COMMIT');
}
$node->results_ok(595, 'two commits out of order');

my ($older, $older_reason) = open_write('readings', 612.5);
$node->sql('CALL feed(601, 650)');
$node->await($waiting_for, $older_reason);
my ($newer, $newer_reason) = open_write('readings', 662.5);
$node->sql('CALL feed(651, 700)');
finish($older, 'COMMIT');
$node->results_ok(645, 'a pulse does not wait for a writer that came after it');
$node->await($waiting_for, $newer_reason);

# The worker knows this writer as a process, which it now ceases to be.
finish($newer, "PREPARE TRANSACTION 'slow'");
$node->sql('CALL feed(701, 800)');
$node->becomes(
	$waiting_for,
	'a prepared transaction that writes to stream "readings"',
	'a writer is still waited for once it is prepared');
$node->sql("COMMIT PREPARED 'slow'");
$node->results_ok(795, 'a prepared transaction');

$node->sql('CALL feed(801, 805)');
$node->await_watermark(800);
is($node->sql('SELECT max(time) = t(790) FROM totals'), 't', 'the pulse at the watermark is not out');
$node->sql('INSERT INTO readings VALUES (t(800), 1, 99), (t(800), 4, 99)');
$node->sql('INSERT INTO readings VALUES (t(805.000001), 1, 0)');
$node->results_ok(800.000001, 'rows at the watermark');
is($node->sql("SELECT n, total FROM totals WHERE time = t(800) AND probe ~ '4\$'"),
	'1|99', 'they are in that pulse');

# Rows from before any window give VACUUM minutes of work at this pace.
$node->sql('INSERT INTO readings SELECT t(-1000), 1, 0 FROM generate_series(1, 100000)');
my $vacuum = $node->session('SET vacuum_cost_delay = 100; SET vacuum_cost_limit = 1');
$vacuum->query_until(qr/sent/, "\\set ON_ERROR_STOP off\n\\echo sent\nVACUUM readings_1;\n");
my $vacuuming = "FROM pg_stat_progress_vacuum WHERE relid = 'readings_1'::regclass";
$node->await("SELECT heap_blks_scanned > 0 $vacuuming");
$node->sql('CALL feed(806, 900)');
$node->results_ok(895, 'a running VACUUM');
is($node->sql("SELECT pg_cancel_backend(pid) $vacuuming"), 't', 'which was still running');
$vacuum->quit;

my $locker = $node->session('BEGIN; LOCK readings; CALL feed(901, 1000)');
$node->becomes($waiting_for, 'a lock on the table of stream "readings"', 'a locked stream');
finish($locker, 'COMMIT');
$node->results_ok(995, 'an exclusive lock');
is($node->sql('SELECT count(*) FROM starql.query_errors'), '0', 'waiting is no error');

# The trigger of a tracked stream is all that starql adds to a write.
$node->sql("SELECT starql_create_stream('readings', track_changes => true)");
$node->hold_worker('totals', 1050, 'CALL feed(1001, 1100)');
is($node->complaints(<<'SQL'), '', 'a worker in the middle of a cycle blocks no writer');
SET lock_timeout = '10s';
UPDATE readings SET celsius = 98 WHERE ts = t(1020);
DELETE FROM readings WHERE ts = t(1030);
UPDATE limits SET celsius = celsius;
CALL feed(1101, 1200);
SQL
$node->open_gate;
$node->results_ok(1195, 'changes during a cycle');

$node->sql("SELECT starql_create_stream('readings', lateness => '0s')");
$node->start_writers(1201);
$node->results_ok($_, "the watermark keeps its promise amid writers, at $_") for (1400, 1600, 1800);
$node->results_ok($node->stop_writers, 'and after them, without any lateness');

$node->stop;
done_testing();
