# Live queries go on from their checkpoints in a restored dump and on a promoted standby.
use strict;
use warnings;
use LiveNode;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = LiveNode->create('wal_level = replica', 'max_wal_senders = 4',
	"shared_preload_libraries = 'starql'");
my @started = grep { $_ ne 'rising' } @LiveNode::all;
my $states = "SELECT state, count(*) FROM starql.query_status GROUP BY 1 ORDER BY 1";
my $paused = 'no_worker|' . @started . "\nstopped|1";

$node->sql("SELECT starql_create_stream('readings', track_changes => true); CALL feed(0, 200)");
$node->launch(@LiveNode::all);
$node->await_watermark(195);
$node->sql("SELECT starql_stop('rising'), starql_alter_query('totals', notify_channel => 'sums')");

# The dumps hold a backlog, and a late change that some queries have yet to repair.
my $directory = PostgreSQL::Test::Utils::tempdir;
$node->hold_worker('totals', 250, 'CALL feed(201, 300)');
$node->sql('UPDATE readings SET celsius = 99 WHERE ts = t(100)');
$node->command_ok([ 'pg_dump', "--format=$_", "--file=$directory/$_", 'plant' ], "$_ dump")
  for qw(plain custom);
$node->open_gate;

my %restore = (
	plain => [ 'psql', '--no-psqlrc', '--set=ON_ERROR_STOP=1', "--file=$directory/plain", 'plain' ],
	custom => [ 'pg_restore', '--exit-on-error', '--jobs=3', '--dbname=custom', "$directory/custom" ]);
foreach my $copy (sort keys %restore)
{
	$node->safe_psql('postgres', "CREATE DATABASE $copy");
	$node->command_ok($restore{$copy}, "$copy restore");
	$node->use_database($copy);
	$node->open_gate;

	# A preloaded launcher looks into every database.
	$node->restart if $copy eq 'custom';
	is($node->sql($states), $paused, "$copy: restored queries are paused");
	is( $node->sql($node->status('totals', 'waiting_for')),
		'starql_resume_all(), because it was restored from a dump',
		"$copy: and say why");
	is($node->sql("SELECT notify_channel FROM starql.queries WHERE name = 'totals'"),
		'sums', "$copy: options are kept");
	is($node->sql('SELECT starql_resume_all()'), scalar @started, "$copy: the started ones resume");
	$node->sql("SELECT starql_start('rising'); CALL feed(301, 400)");
	$node->results_ok(395, "$copy: results after the restore");
	$node->sql('DELETE FROM readings_1 WHERE ts = t(150); CALL feed(401, 500)');
	$node->results_ok(495, "$copy: changes are still tracked");
	$node->sql('SELECT starql_stop(name) FROM starql.queries');
}

$node->use_database('plant');
$node->sql('CALL feed(301, 400)');
$node->results_ok(395, 'the original is undisturbed', @started);

$node->backup('backup');
my $standby = LiveNode->new('standby');
$standby->init_from_backup($node, 'backup', has_streaming => 1);
$standby->start;
$standby->use_database('plant');
$node->sql('CALL feed(401, 500)');
$standby->results_ok(491, 'results reach a standby', @started);
is($standby->sql($states), $paused, 'its queries have no worker');
is($standby->sql('SELECT count(*) FROM (TABLE workers UNION ALL TABLE launchers) p'),
	'0', 'and no process runs');
like($standby->complaints("SELECT $_"), qr/read-only transaction|recovery/, "it refuses $_")
  for ("starql_start('rising')", "starql_stop('totals')", "starql_step('totals')",
	"starql_refresh('totals', t(0), t(100))", 'starql_resume_all()');

$standby->promote;
$standby->sql('CALL feed(501, 600)');
$standby->results_ok(595, 'once promoted, it goes on by itself', @started);
$standby->stop;

$node->stop;
done_testing();
