# starql.progress follows a run, serial or parallel, and forgets it however it ends.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $node = LiveNode->create;
# A run stops at the reading of t(3000) for as long as another session holds advisory lock 1.
$node->sql(<<'SQL');
CALL feed(0, 3599);
ANALYZE readings;
CREATE FUNCTION held(ts timestamptz, celsius integer) RETURNS integer
STABLE PARALLEL SAFE LANGUAGE plpgsql AS $$
BEGIN
    IF ts = public.t(3000) THEN PERFORM pg_advisory_xact_lock_shared(1); END IF;
    RETURN celsius;
END $$;
SELECT starql_add_mapping('temperature', ':probe{probe} :celsius {held} .',
                          'SELECT probe, held(ts, celsius) FROM readings');
CREATE ROLE visitor;
SQL
$node->register('totals');
my $holder = $node->session('SELECT 1');

# Returns the session once its run waits.
sub held_run
{
	my ($sql) = @_;
	$holder->query_safe('SELECT pg_advisory_lock(1)');
	my $runner = $node->background_psql('plant', on_error_stop => 0);
	$runner->query_until(qr/sent/, "\\echo sent\n$sql;\n");
	$node->await(q{SELECT count(*) > 0 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted});
	return $runner;
}

sub release
{
	my ($runner, $label) = @_;
	$holder->query_safe('SELECT pg_advisory_unlock(1)');
	$node->becomes('SELECT count(*) FROM starql.progress', '0', $label);
	$runner->quit;
	return;
}

my $run = 'SELECT count(*) FROM totals_run()';
my $midway = 'pulses_done BETWEEN 1 AND 359, pulses_total, rows_read BETWEEN 4000 AND 20000';
my $runner = held_run("SET starql.max_parallel_workers = 0; $run");
is($node->sql("SELECT query, $midway FROM starql.progress"), 'totals|t|360|t', 'a serial run');
is($node->sql("SELECT wait_event FROM starql.progress JOIN pg_stat_activity USING (pid)"),
	'advisory', 'has its pid');
is( $node->sql(
		'SET ROLE visitor;
		 SELECT pid > 0, num_nulls(query, pulses_done, pulses_total, rows_read) FROM starql.progress'),
	't|4',
	'and shows no more than that to another role');
release($runner, 'it is gone when it has ended');

$runner = held_run("SET starql.min_parallel_rows = 0; $run");
$node->becomes("SELECT $midway FROM starql.progress", 't|360|t', 'a parallel run is one row');
$node->sql('SELECT pg_cancel_backend(pid) FROM starql.progress');
$node->becomes('SELECT count(*) FROM starql.progress', '0', 'it is gone when it is cancelled');
release($runner, 'and stays so');

$runner = held_run(
	q{SELECT count(*) FROM starql_run('SELECT ?p { STREAM readings [NOW] { ?p :celsius ?x } }')});
is($node->sql('SELECT left(query, 11), pulses_total IS NULL, rows_read > 0 FROM starql.progress'),
	'SELECT ?p {|t|t', 'pulses that follow the data are not counted');
$node->sql('SELECT pg_terminate_backend(pid) FROM starql.progress');
$node->becomes('SELECT count(*) FROM starql.progress', '0', 'it is gone with its process');

$holder->quit;
$node->stop;
done_testing();
