# A server with the database of live_plant.sql, and the ways to wait for its workers.
#
# Its clock stands still, far ahead of all readings, so no stream is idle until a test says so.
package LiveNode;

use strict;
use warnings;
use parent 'PostgreSQL::Test::Cluster';

use Carp;
use File::Basename;
use IPC::Run;
use PostgreSQL::Test::Utils qw(append_to_file slurp_file);
use Test::More;
use Time::HiRes qw(usleep);

my $reading = 'GRAPH i { ?probe :celsius ?deg }';
my $over_limit = "SELECT { ?probe } FROM STREAM readings [NOW - 10s, NOW] -> 10s
    WHERE { ?probe :limit ?limit } HAVING EXISTS i IN seq ( $reading AND ?deg > ?limit )";

# Any lost or repeated reading changes `totals`. `alarms` reads `hot`.
our %queries = (
	totals => "CREATE STREAM totals AS SELECT { ?probe COUNT(*) AS ?n SUM(?deg) AS ?total }
	    FROM STREAM readings [NOW - 30s, NOW] -> 10s
	    HAVING EXISTS i IN seq ( $reading ) GROUP BY ?probe",
	rising => "CREATE STREAM rising AS SELECT { ?probe } FROM STREAM readings [NOW - 20s, NOW] -> 10s
	    HAVING FORALL i < j IN seq ?deg, ?later (
	        IF $reading AND GRAPH j { ?probe :celsius ?later } THEN ?deg < ?later )",
	heated => "CREATE ISTREAM heated AS $over_limit",
	cooled => "CREATE DSTREAM cooled AS $over_limit",
	hot => "CREATE STREAM hot AS CONSTRUCT GRAPH NOW { ?probe a :Hot }
	    FROM STREAM readings [NOW - 10s, NOW] -> 10s
	    HAVING EXISTS i IN seq ( $reading AND ?deg > 50 )",
	alarms => "CREATE STREAM alarms AS SELECT { ?probe COUNT(*) AS ?n }
	    FROM STREAM hot [NOW - 1m, NOW] -> 20s
	    HAVING EXISTS i IN seq ( GRAPH i { ?probe a :Hot } ) GROUP BY ?probe");
our @all = qw(totals rising heated cooled hot alarms);

# Takes lines for postgresql.conf.
sub create
{
	my ($class, @settings) = @_;
	my $self = $class->new('live');
	$self->init(extra => [ '--encoding=UTF8', '--locale=C' ]);
	$self->append_conf('postgresql.conf', $_)
	  for (
		"timezone = 'UTC'",
		"starql.fixed_clock = '2024-04-01T00:00:00Z'",
		"starql.poll_interval = '20ms'", @settings);
	$self->start;
	$self->create_plant('plant');
	return $self;
}

# Chooses the database for the methods below.
sub use_database
{
	my ($self, $database) = @_;
	$self->{database} = $database;
	return;
}

sub create_plant
{
	my ($self, $database) = @_;
	$self->safe_psql('postgres', "CREATE DATABASE $database");
	$self->use_database($database);
	$self->sql(slurp_file(dirname(__FILE__) . '/live_plant.sql'));
	return;
}

sub sql
{
	my ($self, $sql) = @_;
	return $self->safe_psql($self->{database}, $sql);
}

# The errors and warnings that a statement gives.
sub complaints
{
	my ($self, $sql) = @_;
	return ($self->psql($self->{database}, $sql))[2];
}

# A session that stays open, after it has run this.
sub session
{
	my ($self, $sql) = @_;
	my $session = $self->background_psql($self->{database});
	$session->query_safe($sql);
	return $session;
}

sub configure
{
	my ($self, $setting, $value) = @_;
	$self->append_conf('postgresql.conf', "$setting = '$value'");
	$self->reload;
	$self->await("SHOW $setting", $value);
	return;
}

sub set_clock
{
	my ($self, $seconds) = @_;
	$self->configure('starql.fixed_clock', $self->sql("SELECT to_json(t($seconds)) #>> '{}'"));
	return;
}

sub register
{
	my ($self, @names) = @_;
	$self->sql(join '', map { "SELECT starql_register(\$\$ $queries{$_} \$\$);" } @names);
	return;
}

# Registers the queries, and starts them in one transaction, from t(0).
sub launch
{
	my ($self, @names) = @_;
	$self->register(@names);
	$self->sql('SELECT ' . join ', ', map { "starql_start('$_', t(0))" } @names);
	return;
}

# Columns of starql.query_status for one query, as a statement.
sub status
{
	my ($self, $name, $columns) = @_;
	return "SELECT $columns FROM starql.query_status WHERE name = '$name'";
}

# Repeats a statement until it gives the expected text, also while the server is down. A test cannot
# go on without that, so running out of time is fatal.
sub await
{
	my ($self, $sql, $expected) = @_;
	$expected //= 't';
	my $deadline = time + $PostgreSQL::Test::Utils::timeout_default;
	my ($status, $output, $errors);
	while (time < $deadline)
	{
		($status, $output, $errors) = $self->psql($self->{database}, $sql);
		return if $status == 0 && $output eq $expected;
		usleep(20_000);
	}
	diag(($self->psql($self->{database}, "TABLE starql.$_"))[1]) for qw(query_status query_errors);
	croak "$sql\nstill gives \"$output$errors\" instead of \"$expected\"";
}

sub becomes
{
	my ($self, $sql, $expected, $label) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	$self->await($sql, $expected);
	return pass($label);
}

sub _statuses
{
	my (@names) = @_;
	my $list = join ', ', map { "'$_'" } @names;
	return 'starql.query_status' . (@names ? " WHERE name IN ($list)" : '');
}

# Here and below, no names stand for all registered queries.
sub await_watermark
{
	my ($self, $seconds, @names) = @_;
	$self->await("SELECT every((watermark >= t($seconds)) IS TRUE) FROM " . _statuses(@names));
	return;
}

# Once the watermarks have come this far, each result table equals a run and is not empty.
sub results_ok
{
	my ($self, $seconds, $label, @names) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	$self->await_watermark($seconds, @names);
	my $faults = $self->sql(
		"SELECT name, verdict FROM (SELECT name, verdict(name) FROM @{[ _statuses(@names) ]} OFFSET 0) v
		 WHERE verdict <> 'equal'");
	return is($faults, '', $label);
}

# Runs $sql, which must lead to a result of the query at or after that time, and returns once its
# worker is in the middle of writing that. It stays there until `open_gate`.
sub hold_worker
{
	my ($self, $name, $seconds, $sql) = @_;
	$self->sql(
		"CREATE OR REPLACE TRIGGER gate BEFORE INSERT ON $name
		     FOR EACH ROW EXECUTE FUNCTION wait_at_gate();
		 INSERT INTO gate VALUES (t($seconds));
		 $sql");
	$self->await_worker_at_gate;
	return;
}

sub await_worker_at_gate
{
	my ($self) = @_;
	$self->await("SELECT count(*) FROM workers WHERE wait_event = 'PgSleep'", '1');
	return;
}

sub open_gate
{
	my ($self) = @_;
	$self->sql('DELETE FROM gate');
	return;
}

# Three clients that add a reading for each second from this one on, until `stop_writers` or a crash.
# Each takes its time after its table lock and dawdles before its commit, so they overtake each
# other by more than the lateness, and yet none is late.
sub start_writers
{
	my ($self, $seconds) = @_;
	$self->sql("DROP SEQUENCE IF EXISTS seconds; CREATE SEQUENCE seconds START $seconds");
	my $script = $self->basedir . '/writer.sql';
	append_to_file($script, <<'SQL') unless -e $script;
\set probe random(1, 3)
\set pause random_exponential(0, 100, 10)
BEGIN;
\if :probe = 1
INSERT INTO readings_1 SELECT t(s), 1, s % 60 FROM nextval('seconds') s;
\else
INSERT INTO readings SELECT t(s), :probe, s % 60 FROM nextval('seconds') s;
\endif
\sleep :pause ms
COMMIT;
SQL
	$self->{writers} = IPC::Run::start(
		[
			'pgbench', '--no-vacuum', '--client=3', "--file=$script",
			"--time=$PostgreSQL::Test::Utils::timeout_default",
			$self->connstr($self->{database})
		]);
	$self->await("SELECT max(ts) > t($seconds + 20) FROM readings");
	return;
}

# Returns the time of the newest reading.
sub stop_writers
{
	my ($self) = @_;
	delete($self->{writers})->kill_kill;
	$self->await("SELECT count(*) FROM pg_stat_activity WHERE query ~ '^(BEGIN|INSERT|COMMIT)'", '0');
	return $self->sql('SELECT extract(epoch FROM max(ts) - t(0))::integer FROM readings');
}

1;
