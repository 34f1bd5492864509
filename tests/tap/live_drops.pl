# The status stays true when a start is undone, or what a live query needs is dropped.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $node = LiveNode->create('max_prepared_transactions = 1');
my $processes = 'SELECT count(*) FROM (TABLE workers UNION ALL TABLE launchers) p';

$node->sql('CALL feed(0, 200)');
$node->register('totals');
my $start = "SELECT starql_start('totals', t(0))";
my $starter = $node->session("BEGIN; $start");
$node->launch(qw(rising heated));
$node->results_ok(195, 'an open start holds up no other query', qw(rising heated));
$starter->query_safe("ROLLBACK; BEGIN; SAVEPOINT s; $start; ROLLBACK TO s; COMMIT");
like($node->complaints("BEGIN; $start; PREPARE TRANSACTION 'start'"),
	qr/cannot PREPARE/, 'a start cannot be prepared');
$node->sql('CALL feed(201, 300)');
$node->await_watermark(295, qw(rising heated));
is($node->sql($node->status('totals', 'state, pid, watermark, (SELECT count(*) FROM totals)')),
	'stopped|||0', 'starts that were rolled back have done nothing');

$starter->query_safe("$start; BEGIN; SELECT starql_stop('totals'); ROLLBACK");
$starter->quit;
$node->results_ok(295, 'nor has a stop that was rolled back');

$node->sql("SELECT starql_stop('totals'); CALL feed(301, 400)");
$node->await_watermark(395, qw(rising heated));
is($node->sql('SELECT max(time) = t(290) FROM totals'), 't', 'after a stop, nothing is written');
$node->becomes($node->status('totals', 'state, pid, verdict(name)'),
	'stopped||equal', 'the status agrees');
$node->sql("SELECT starql_start('totals')");
$node->results_ok(395, 'a start goes on from the checkpoint');

sub fails_for_ok
{
	my ($name, $table, $label) = @_;
	$node->becomes($node->status($name, "state, last_error ~ '$table'"), 'retrying|t', $label);
	return;
}

$node->sql('DROP TABLE totals CASCADE; CALL feed(401, 500)');
fails_for_ok('totals', 'totals', 'without its result table, a query fails');
$node->results_ok(495, 'and the others go on', qw(rising heated));
$node->sql("SELECT starql_unregister('totals')");
is($node->sql("SELECT name FROM starql.query_status WHERE name = 'totals'
               UNION ALL SELECT name FROM starql.query_errors"), '', 'unregistering leaves no trace');

$node->sql('CREATE TABLE kept AS TABLE readings; DROP TABLE readings CASCADE');
fails_for_ok($_, 'readings', "without its source table, $_ fails") for qw(rising heated);
$node->sql(<<'SQL');
BEGIN;
CREATE TABLE readings AS TABLE kept;
INSERT INTO readings SELECT ts + '501s', probe, celsius FROM kept;
COMMIT;
SQL
$node->results_ok(996, 'a new table of that name takes its place');

$node->sql("SELECT starql_create_stream('readings', track_changes => true)");
my $results = $node->sql('SELECT count(*) FROM rising');
$node->sql('DROP EXTENSION starql CASCADE');
$node->becomes($processes, '0', 'dropping the extension ends its processes');
is($node->sql('SELECT count(*) FROM rising'), $results, 'the results stay');
is($node->complaints('DELETE FROM readings WHERE ts = t(1)'), '', 'the source can be written');
is($node->sql('CREATE EXTENSION starql; SELECT count(*) FROM starql.query_status'),
	'0', 'a new installation knows no query');

$node->create_plant('survivor');
$node->launch('totals');
foreach my $options ('', 'WITH (FORCE)')
{
	$node->create_plant('doomed');
	$node->sql('CALL feed(0, 200)');
	$node->launch(qw(totals rising));
	$node->await_watermark(195);
	$node->hold_worker('totals', 250, 'CALL feed(201, 300)') if $options;
	$node->use_database('survivor');
	is($node->complaints("DROP DATABASE doomed $options"), '', "DROP DATABASE $options");
	$node->becomes('SELECT datname FROM workers', 'survivor', 'ends the workers of that database');
}
$node->sql('CALL feed(0, 200)');
$node->results_ok(195, 'and no others');

# Workers make way for a copy as they do for a drop, but here they must return.
$node->safe_psql('postgres', 'CREATE DATABASE twin TEMPLATE survivor');
$node->sql('CALL feed(201, 300)');
$node->results_ok(295, 'a database that served as a template goes on');

$node->sql("SELECT starql_unregister('totals')");
$node->becomes($processes, '0', 'the launcher forgets dropped databases');

$node->stop;
done_testing();
