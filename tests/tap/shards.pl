# A stream whose partitions are on two other servers, through postgres_fdw.
use strict;
use warnings;

use IPC::Run;
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils qw(slurp_file);
use Test::More;

my $columns = '(ts timestamptz NOT NULL, probe integer NOT NULL, celsius float8)';

sub server
{
	my ($name, @settings) = @_;
	my $node = PostgreSQL::Test::Cluster->new($name);
	$node->init;
	$node->append_conf('postgresql.conf', $_) for ("timezone = 'UTC'", 'jit = off', @settings);
	$node->start;
	return $node;
}

my $main = server('main');
my %shards = map { $_ => server($_, 'log_statement = all') } qw(east west);

# `single` has all rows. `by_time` has a day on each shard, and `by_probe` half of the probes.
my %bounds = (
	east => [ "FROM ('2024-03-01') TO ('2024-03-02')", 'IN (1, 3)' ],
	west => [ "FROM ('2024-03-02') TO ('2024-03-03')", 'IN (2, 4)' ]);
$main->safe_psql(
	'postgres', qq{
	CREATE EXTENSION starql;
	CREATE EXTENSION postgres_fdw;
	CREATE TABLE single $columns;
	CREATE TABLE by_time $columns PARTITION BY RANGE (ts);
	CREATE TABLE by_probe $columns PARTITION BY LIST (probe);
	INSERT INTO single
	SELECT timestamptz '2024-03-01' + n * interval '15 seconds', 1 + n % 4, n * 37 % 101
	FROM generate_series(0, 11519) AS n;
	SELECT starql_set_prefix('', 'http://example.org/');});
for my $name (sort keys %shards)
{
	my $shard = $shards{$name};
	my ($host, $port, $days, $probes) = ($shard->host, $shard->port, @{ $bounds{$name} });
	$shard->safe_psql('postgres', "CREATE TABLE $_ $columns; CREATE INDEX ON $_ (ts)") for qw(day probes);
	$main->safe_psql(
		'postgres', qq{
		CREATE SERVER $name FOREIGN DATA WRAPPER postgres_fdw
		OPTIONS (host '$host', port '$port', dbname 'postgres', use_remote_estimate 'on', fetch_size '500',
		         batch_size '1000');
		CREATE USER MAPPING FOR PUBLIC SERVER $name;
		CREATE FOREIGN TABLE ${name}_day PARTITION OF by_time FOR VALUES $days
		SERVER $name OPTIONS (table_name 'day');
		CREATE FOREIGN TABLE ${name}_probes PARTITION OF by_probe FOR VALUES $probes
		SERVER $name OPTIONS (table_name 'probes');});
}
for my $stream (qw(single by_time by_probe))
{
	$main->safe_psql('postgres', "INSERT INTO $stream TABLE single") if $stream ne 'single';
	$main->safe_psql(
		'postgres', qq{
		ANALYZE $stream;
		SELECT starql_create_stream('$stream');
		SELECT starql_add_mapping('$stream', ':p{probe} :celsius {celsius} .', 'SELECT * FROM $stream');});
}

$_->safe_psql('postgres', 'VACUUM ANALYZE') for values %shards;

my $reading = 'GRAPH i { ?p :celsius ?deg }';
my %queries = (
	rising => 'SELECT { ?p } %s HAVING rising(seq, ?p :celsius *)',
	totals => "SELECT { COUNT(*) AS ?n SUM(?deg) AS ?sum } %s HAVING EXISTS i IN seq ?p ( $reading )",
	next => "CREATE ISTREAM q AS SELECT { ?p ?q } %s HAVING EXISTS i, j IN seq ?deg, ?other (
	    $reading AND GRAPH j { ?q :celsius ?other } AND j = i + 1 AND ?other - ?deg > 30 )",
	hot => "SELECT { ?deg } %s HAVING EXISTS i IN seq ( GRAPH i { :p2 :celsius ?deg } AND ?deg > 97 )");

sub query
{
	my ($name, $stream) = @_;
	return '$q$' . sprintf($queries{$name}, "FROM STREAM $stream [NOW - 1m, NOW] -> 1m") . '$q$';
}

sub rows_of
{
	my ($name, $stream, $period) = (@_, 'NULL, NULL');
	return $main->safe_psql('postgres',
		    'SET starql.min_parallel_rows = 0; SELECT * FROM starql_run('
		  . query($name, $stream)
		  . ", $period) ORDER BY 1, 2");
}

# The SELECTs that each shard receives during a run.
sub statements_of
{
	my %offsets = map { $_ => -s $shards{$_}->logfile } keys %shards;
	rows_of(@_);
	return map { $_ => join "\n", slurp_file($shards{$_}->logfile, $offsets{$_}) =~ /CURSOR FOR\s+(.*)/g } keys %shards;
}

for my $name (sort keys %queries)
{
	my $expected = rows_of($name, 'single');
	isnt($expected, '', "$name has rows");
	ok(rows_of($name, $_) eq $expected, "$name over $_ has the single server's rows") for qw(by_time by_probe);
}

my $hour = "'2024-03-01 08:00Z', '2024-03-01 09:00Z'";
my %sent = statements_of('totals', 'by_time', $hour);
like($sent{east}, qr/ts >= '2024-03-01 07:59:00\+00'.*ts <= '2024-03-01 08:59:00\+00'/,
	'the time bounds reach the shard');
is($sent{west}, '', 'and the partition of another day is pruned');

%sent = statements_of('hot', 'by_probe', $hour);
like($sent{west}, qr/celsius > 97/, 'a filter reaches the shard');
is($sent{east}, '', 'and the partition of other probes is pruned');

%sent = statements_of('totals', 'by_probe');
for my $name (sort keys %shards)
{
	my @unsorted = grep { !/ORDER BY ts/ } split /\n/, $sent{$name};
	like($sent{$name}, qr/celsius FROM/, "$name is read");
	is("@unsorted", '', 'and sorts its own rows, for the ends of the stream too');
}

# The bounds of other kinds of time columns are computed as the statement starts.
for my $kind (
	[ 'local', 'timestamp', "ts AT TIME ZONE 'Asia/Tokyo'", "'2024-03-02 09:00'", "time_zone => 'Asia/Tokyo'" ],
	[ 'counted', 'bigint', 'extract(epoch FROM ts)', '1709337600', "time_unit => '1 second'" ])
{
	my ($stream, $type, $time, $border, $option) = @$kind;
	my $own = $columns =~ s/timestamptz/$type/r;
	$_->safe_psql('postgres', "CREATE TABLE $stream $own") for values %shards;
	$main->safe_psql(
		'postgres', qq{
		CREATE TABLE $stream $own PARTITION BY RANGE (ts);
		CREATE FOREIGN TABLE east_$stream PARTITION OF $stream FOR VALUES FROM (MINVALUE) TO ($border)
		SERVER east OPTIONS (table_name '$stream');
		CREATE FOREIGN TABLE west_$stream PARTITION OF $stream FOR VALUES FROM ($border) TO (MAXVALUE)
		SERVER west OPTIONS (table_name '$stream');
		INSERT INTO $stream SELECT $time, probe, celsius FROM single;
		SELECT starql_create_stream('$stream', time_column => 'ts', $option);
		SELECT starql_add_mapping('$stream', ':p{probe} :celsius {celsius} .', 'SELECT * FROM $stream');});
	ok(rows_of('totals', $stream) eq rows_of('totals', 'single'), "a $type column gives the same rows");
	%sent = statements_of('totals', $stream, $hour);
	like($sent{east}, qr/ts >= .*ts <= /, 'its bounds reach the shard');
	is($sent{west}, '', 'and prune the other');
}

# The shard dies after it has sent its first rows: a view there makes it wait at a later one.
$shards{west}->safe_psql(
	'postgres', q{
	CREATE FUNCTION wait_at(ts timestamptz) RETURNS boolean STABLE LANGUAGE sql
	AS $$ SELECT ts < '2024-03-02 12:00Z' OR pg_sleep(180) IS NULL $$;
	CREATE VIEW slow_day AS SELECT * FROM day WHERE wait_at(ts);});
$main->safe_psql('postgres', "ALTER FOREIGN TABLE west_day OPTIONS (SET table_name 'slow_day')");
my $run = 'SELECT * FROM starql_run(' . query('totals', 'by_time') . ", '2024-03-01', '2024-03-03')";
my ($rows, $errors) = ('', '');
my $client = IPC::Run::start([ 'psql', '-XAt', '-d', $main->connstr('postgres'), '-c', $run ],
	'>', \$rows, '2>', \$errors);
$shards{west}->poll_query_until('postgres',
	"SELECT count(*) = 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
  or die 'the run never reached the shard';
$shards{west}->stop('immediate');
$client->finish;
like($errors, qr/ERROR: .*connection/s, 'a shard that goes down during a run gives an error');
is($rows, '', 'and no row');

for my $stream (qw(by_time by_probe))
{
	(undef, $rows, $errors) =
	  $main->psql('postgres', 'SELECT * FROM starql_run(' . query('totals', $stream) . ')');
	like($errors, qr/could not connect to server "west"/, "a shard of $stream that is down gives an error");
	is($rows, '', 'and no row');
}
ok(rows_of('totals', 'by_time', $hour) eq rows_of('totals', 'single', $hour),
	'a run that does not need that shard is unharmed');

done_testing();
