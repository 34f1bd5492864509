# The solver of LARS programs: who needs it, who may choose it, and that it ends with its statement.
use strict;
use warnings;
use LiveNode;
use PostgreSQL::Test::Utils;
use Test::More;
use Time::HiRes qw(usleep);

my $node = LiveNode->create('restart_after_crash = on');
$node->sql('CALL feed(0, 99); ANALYZE readings');

sub count_of
{
	my ($program) = @_;
	return "SELECT count(*) FROM starql_run(\$\$ $program \$\$);";
}

sub error_of
{
	my ($sql) = @_;
	return $node->complaints("\\set VERBOSITY verbose\n$sql");
}

my $readings = '#stream seen/1 = readings(probe).';
my $stratified = "$readings quiet(P) :- seen(P), not [5] box seen(P). loud(P) :- seen(P), not quiet(P).";
my $rules = 'on(P) :- seen(P), not off(P). off(P) :- seen(P), not on(P).';
my $choice = "$readings $rules";

# Which program runs.

is($node->sql(count_of($choice)), 100 * 8 * 3, 'clingo is found by default');

my $missing = "SET starql.clingo_path = 'no-such-clingo';";
is($node->sql($missing . count_of($stratified)), 300, 'a stratified program needs no clingo');
like(
	error_of($missing . count_of($choice)),
	qr/38000: could not find the solver "no-such-clingo".*HINT: .*gringo/s,
	'any other says what to install');

$node->sql('CREATE ROLE plain; GRANT SELECT ON readings TO plain');
like(
	error_of("LOAD 'starql'; SET ROLE plain; $missing"),
	qr/42501: permission denied to set parameter "starql.clingo_path"/,
	'a plain role cannot set the path');
is($node->sql("SET ROLE plain; $missing RESET ROLE; LOAD 'starql'; SHOW starql.clingo_path"),
	'clingo', 'nor before the library is loaded');

# This one notes who has started it. The leader's calls wait until a worker has made one.
my $callers = $node->basedir . '/callers';
my $wrapper = $node->basedir . '/wrapper';
append_to_file($wrapper, <<"SH");
#!/bin/sh
echo \$PPID >>'$callers'
until [ \$(sort -u '$callers' | wc -l) -gt 1 ]; do sleep 0.05; done
exec clingo "\$@"
SH
chmod 0755, $wrapper or die "could not make $wrapper executable: $!";
is( $node->sql(
		"SET starql.clingo_path = '$wrapper'; SET starql.min_parallel_rows = 0;
		 SET statement_timeout = '${PostgreSQL::Test::Utils::timeout_default}s';" . count_of($choice)),
	100 * 8 * 3,
	"parallel workers use the session's path");

$node->configure('starql.clingo_path', 'no-such-clingo');
$node->sql("SELECT starql_register(\$\$ $choice \$\$, 'choice'); SELECT starql_start('choice', t(0))");
$node->becomes("SELECT count(*) > 0 FROM starql.query_errors WHERE message ~ 'no-such-clingo'",
	't', "live workers use the server's path");
$node->configure('starql.clingo_path', 'clingo');
$node->results_ok(90, 'and go on once it is right', 'choice');
$node->sql("SELECT starql_stop('choice')");

# Limits.

my $once = '#timeline 0..0.';
my $many = join(' ', map { "seen($_)." } 1 .. 14) . " $rules";
like(
	error_of(count_of("$once $many")),
	qr/54000: program has more than 10000 answer streams.*HINT: .*#answers/s,
	'answer streams have a limit');
is($node->sql(count_of("$once #answers brave. $many")), 28, 'which their union has not');

my $runaway = "$once n(0). n(X + 1) :- n(X).";
like(error_of(count_of($runaway)), qr/54000: .*2000000/s, 'runaway recursion meets its limit');

# Ending a statement.

# Refuting this takes clingo far longer than any test waits.
my $pigeons = join ' ', $once, (map { "pigeon($_)." } 0 .. 20), (map { "hole($_)." } 1 .. 20), <<'LARS';
	sits(P, H) :- pigeon(P), hole(H), not avoids(P, H).
	avoids(P, H) :- pigeon(P), hole(H), not sits(P, H).
	seated(P) :- sits(P, H).
	:- pigeon(P), not seated(P).
	:- sits(P, H), sits(Q, H), P < Q.
LARS

# Repeats a function until it gives something true, and returns that.
sub eventually
{
	my ($what, $probe) = @_;
	my $deadline = time + $PostgreSQL::Test::Utils::timeout_default;
	while (time < $deadline)
	{
		my $found = $probe->();
		return $found if $found;
		usleep(20_000);
	}
	die "timed out waiting for $what";
}

# The fields of /proc/PID/stat from the state on, or none if there is no such process.
sub status_of
{
	my ($pid) = @_;
	open my $file, '<', "/proc/$pid/stat" or return;
	return split ' ', (<$file> // '') =~ s/.*\) //sr;
}

sub child_of
{
	my ($parent) = @_;
	return (grep { ((status_of($_))[1] // 0) == $parent } map { m{(\d+)$} } glob '/proc/[0-9]*')[0];
}

# Runs a program in a new session, and returns its backend, the client and what that complains of.
sub start
{
	my ($program) = @_;
	my $errors = '';
	my $client = IPC::Run::start(
		[
			'psql', '--no-psqlrc', $node->connstr('plant') . ' application_name=victim',
			'--command', count_of($program), '--command', 'SELECT pg_sleep(1000)'
		],
		'2>', \$errors);
	my $backend = eventually(
		'the statement',
		sub {
			$node->sql(
				"SELECT pid FROM pg_stat_activity WHERE application_name = 'victim' AND query ~ 'starql_run'");
		});
	return ($backend, $client, \$errors);
}

sub terminate
{
	my ($backend, $client) = @_;
	$node->sql("SELECT pg_terminate_backend($backend)");
	$client->finish;
	$node->await("SELECT count(*) FROM pg_stat_activity WHERE pid = $backend", '0');
	return;
}

sub cancel
{
	my ($backend) = @_;
	$node->sql("SELECT pg_cancel_backend($backend)");
	$node->await("SELECT wait_event FROM pg_stat_activity WHERE pid = $backend", 'PgSleep');
	return;
}

{
	# Each new atom is compared with all before it, so the limit is far away.
	my ($backend, $client, $errors) = start("$once n(0). n(X + 1) :- n(X), n(Y), Y <= X.");
	cancel($backend);
	terminate($backend, $client);
	like($$errors, qr/canceling statement due to user request/, 'runaway recursion can be cancelled');
}

{
	my ($backend, $client, $errors) = start($pigeons);
	my $solver = eventually('the solver', sub { child_of($backend) });
	cancel($backend);
	ok(!status_of($solver), 'cancelling a statement ends its solver and leaves no zombie');
	terminate($backend, $client);
	like($$errors, qr/canceling statement due to user request/, 'and is reported as usual');
}

{
	my ($backend, $client) = start($pigeons);
	my $solver = eventually('the solver', sub { child_of($backend) });
	terminate($backend, $client);
	eventually('the exit of the backend', sub { !status_of($backend) });
	ok(!status_of($solver), 'so does terminating a backend');
}

{
	my ($backend, $client) = start($pigeons);
	my $solver = eventually('the solver', sub { child_of($backend) });
	my $offset = -s $node->logfile;
	kill 'KILL', $backend;
	$client->finish;
	# Whether an orphan is reaped is up to the system.
	ok(eventually('the end of the solver', sub { ((status_of($solver))[0] // 'Z') eq 'Z' }),
		'the solver dies with a backend that is killed');
	$node->wait_for_log(qr/reinitializing.*ready to accept connections/s, $offset);
}

done_testing();
