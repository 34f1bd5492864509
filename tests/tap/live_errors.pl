# A query runs as its owner, and when it fails it backs off, says why and disturbs no other.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $node = LiveNode->create('starql.max_live_workers = 1');
$node->sql(<<"SQL");
CREATE ROLE analyst NOLOGIN;
CREATE ROLE stranger;
GRANT CREATE ON SCHEMA public TO analyst;
GRANT EXECUTE ON FUNCTION starql_register TO analyst;
GRANT SELECT ON readings TO analyst;
ALTER TABLE readings ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_probe ON readings TO analyst USING (probe = 1 OR session_user <> 'analyst');
CALL feed(0, 200);

SET ROLE analyst;
SELECT starql_register(\$\$ $LiveNode::queries{totals} \$\$);
CREATE TABLE writers (role name);
CREATE FUNCTION note_writer() RETURNS trigger LANGUAGE plpgsql AS
'BEGIN INSERT INTO public.writers VALUES (current_user); RETURN NULL; END';
CREATE TRIGGER note_writer AFTER INSERT ON totals EXECUTE FUNCTION note_writer();
SELECT starql_start('totals', t(0));
SQL
$node->launch(qw(rising heated));

my $error = $node->status('totals', 'state, last_error');
my $errors = "FROM starql.query_errors WHERE name = 'totals'";

sub owner_sees_ok
{
	my ($seconds, $label) = @_;
	$node->await_watermark($seconds, 'totals');
	is($node->sql("SET SESSION AUTHORIZATION analyst; SELECT verdict('totals')"), 'equal', $label);
	return;
}

owner_sees_ok(195, 'an owner need not be able to log in');
is($node->sql('SELECT count(DISTINCT probe) FROM totals'), '1', 'its row security applies, to its name');
is($node->sql('SELECT DISTINCT role FROM writers'), 'analyst', 'triggers run as the owner');
$node->results_ok(195, 'another owner on the same worker sees all rows', qw(rising heated));
like(
	$node->complaints("SET ROLE stranger; SELECT starql_stop('totals')"),
	qr/must be owner of registered query "totals"/,
	'others cannot stop it');

$node->sql('INSERT INTO readings SELECT t(second), 2, 0 FROM generate_series(201, 250) second');
$node->await_watermark(245, 'rising');
is($node->sql($node->status('totals', 'watermark = t(195)')),
	't', 'rows that it cannot see do not move its watermark');

my $worker = $node->sql('SELECT pid FROM workers');
$node->sql('REVOKE SELECT ON readings FROM analyst; CALL feed(251, 300)');
$node->becomes($error, 'retrying|permission denied for table readings', 'a revoked right stops it');
$node->results_ok(295, 'the others go on', qw(rising heated));
$node->await("SELECT count(*) >= 3 $errors");
$node->becomes(
	$node->status('totals', q{waiting_for ~ '^another attempt, [1248]s after the last error$'}),
	't', 'the pause grows from a quarter of a second');
is($node->sql("SELECT DISTINCT sqlstate $errors"), '42501', 'the errors are listed');
ok($node->log_contains('live query "totals" failed: permission denied'), 'and logged');
is($node->sql("SET ROLE analyst; SELECT count(*) > 0 $errors"), 't', 'for the owner');
is($node->sql("SET ROLE stranger; SELECT count(*) $errors; $error"),
	"0\nretrying|", 'and not for others');
$node->sql('GRANT SELECT ON readings TO analyst');
owner_sees_ok(295, 'with the right back, it misses nothing');
$node->becomes($error, 'running|', 'and shows no error');

$node->sql('ALTER TABLE totals ADD CONSTRAINT early CHECK (time < t(350)); CALL feed(301, 400)');
$node->await($node->status('totals', q{last_error ~ 'violates check constraint "early"'}));
owner_sees_ok(295, 'a cycle that fails half way leaves nothing behind');
$node->sql('ALTER TABLE totals DROP CONSTRAINT early');
owner_sees_ok(395, 'and is made again');

# Retention is the last step of a cycle.
$node->sql("SELECT starql_alter_query('heated', retention => '400s')");
my $reader = $node->session('BEGIN; SELECT FROM heated FOR UPDATE');
$node->sql('CALL feed(401, 440)');
$node->await($node->status('heated', 'waiting_for'), 'a lock on one of its tables');
$reader->quit;
$node->await_watermark(435, 'heated');
is($node->sql("SELECT verdict('heated', t(400))"), 'equal', 'as is one that fails at its very end');
$node->sql("SELECT starql_alter_query('heated', retention => '0'), starql_refresh('heated', t(0), t(435))");

$node->hold_worker('rising', 450, 'CALL feed(441, 500)');
$node->sql('SELECT pg_cancel_backend(pid) FROM workers');
$node->await("SELECT sqlstate FROM starql.query_errors WHERE name = 'rising'", '57014');
$node->open_gate;
$node->results_ok(495, 'a cancelled cycle is made again', qw(rising heated));

$node->sql('ALTER TABLE limits RENAME TO former_limits; CALL feed(501, 600)');
$node->becomes($node->status('heated', q{state, last_error ~ '"limits" does not exist'}),
	'retrying|t', 'a broken mapping stops the query that uses it');
$node->results_ok(595, 'and no other', 'rising');
$node->sql('ALTER TABLE former_limits RENAME TO limits');
$node->results_ok(595, 'until it is mended', 'heated');

$node->await_watermark(595);
$node->sql("SELECT starql_alter_query('totals', owner => current_user::regrole); CALL feed(601, 700)");
$node->await_watermark(695);
is($node->sql("SELECT verdict('totals', t(600))"), 'equal', 'a new owner brings its own rights');
is($node->sql('SELECT pid FROM workers'), $worker, 'the worker has outlived all errors');

$node->stop;
done_testing();
