# Failed and cancelled runs leave nothing behind in their connection.
use strict;
use warnings;
use List::Util qw(min);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = PostgreSQL::Test::Cluster->new('leaks');
$node->init;
$node->append_conf('postgresql.conf', "log_statement = none\nlog_min_messages = fatal");
# The allocator then returns what it can, so that a leak has little slack to hide in.
$ENV{GLIBC_TUNABLES} = 'glibc.malloc.trim_threshold=0:glibc.malloc.mmap_threshold=65536';
$node->start;
$node->safe_psql('postgres', <<'SQL');
CREATE EXTENSION starql;
CREATE TABLE readings (ts timestamptz, probe integer, celsius float8);
INSERT INTO readings SELECT timestamptz '2024-03-01 00:00Z' + n * interval '1 second', n % 500, n % 7
FROM generate_series(1, 200000) n;
CREATE INDEX ON readings (ts);
VACUUM ANALYZE readings;
SELECT starql_create_stream('readings'), starql_set_prefix('', 'e:'),
       starql_add_mapping('celsius', ':p{probe} :celsius {celsius} .', 'SELECT * FROM readings'),
       starql_add_mapping('ratio', ':p{probe} :ratio {ratio} .',
                          'SELECT probe, 1 / (probe - 400) AS ratio FROM readings');

CREATE VIEW holdings AS SELECT
    substring(pg_read_file('/proc/self/status') FROM 'VmData:\s*(\d+)')::bigint AS data_kb,
    (SELECT sum(total_bytes - free_bytes) / 1024 FROM pg_backend_memory_contexts)::bigint AS contexts_kb,
    (SELECT count(*) FROM pg_ls_dir('/proc/self/fd')) AS descriptors,
    regexp_count(pg_read_file('/proc/self/maps'), '/PostgreSQL\.') AS segments,
    (SELECT count(*) FROM pg_ls_tmpdir()) + (SELECT count(*) FROM pg_cursors)
        + (SELECT count(*) FROM starql.progress) AS leftovers;
SQL

sub means
{
	my ($property) = @_;
	return "SELECT { ?p AVG(?x) AS ?mean } FROM STREAM readings [NOW - 1h, NOW] -> 1s
	        HAVING EXISTS i IN seq ( GRAPH i { ?p :$property ?x } ) GROUP BY ?p";
}

my $serial = 'starql.max_parallel_workers = 0';
my $parallel = 'starql.min_parallel_rows = 0';
# The SQLSTATE, the settings and the query. The timeout varies, so it strikes in every phase.
my @failures = (
	[ '42601', [], means('celsius') . ' (' ],
	[ '22023', [], means('celsius') =~ s/AVG\(\?x\)/AVG(?y)/r ],
	[ '22012', [$serial], means('ratio') =~ s/-> 1s/-> 1h/r ],
	[ '22012', [$parallel], means('ratio') =~ s/-> 1s/-> 1h/r ],
	[ '53200', [ $serial, "starql.max_state_memory = '64kB'" ], means('celsius') ],
	[ '57014', [ $serial, 'statement_timeout = DELAY' ], means('celsius') ],
	[ '57014', [ $parallel, "work_mem = '64kB'", 'statement_timeout = DELAY' ], means('celsius') ],
	[ '57014', [ 'starql.enable_incremental = off', 'statement_timeout = DELAY' ], means('celsius') ],
	[ '57014', ['statement_timeout = DELAY'], 'SELECT * { ?p :celsius ?x . ?q :celsius ?y } ORDER BY ?x' ],
	[ '57014', ['statement_timeout = DELAY'], '#timeline 0..0. n(0). n(X + 1) :- n(X).' ]);

# The timeout is set last and ends with the transaction, so that nothing else meets it.
sub rounds
{
	my ($count) = @_;
	my $script = '';
	foreach my $round (1 .. $count)
	{
		foreach my $failure (@failures)
		{
			my (undef, $settings, $query) = @$failure;
			my $sets = join '', map { "SET LOCAL $_; " =~ s/DELAY/1 + $round % 20/er } @$settings;
			$script .= "BEGIN; ${sets}SELECT count(*) FROM starql_run(\$\$$query\$\$); ROLLBACK;\n";
		}
	}
	return $script;
}

my ($laps, $rounds) = (5, 25);
my (undef, $output, $errors) = $node->psql(
	'postgres', "TABLE holdings;\n" . (rounds($rounds) . "TABLE holdings;\n") x $laps,
	on_error_stop => 0,
	extra_params => ['--set=VERBOSITY=sqlstate']);
is_deeply(
	[ $errors =~ /ERROR:  (\w{5})/g ],
	[ (map { $_->[0] } @failures) x ($laps * $rounds) ],
	'each run fails as it should');

# The first lap fills the caches, and a thousand runs follow. A run that gets further than any before
# it may extend the heap, but only a leak does so in every lap.
note $output;
my (undef, @holdings) = map { [ split /\|/ ] } split /\n/, $output;
my ($before, $after) = @holdings[ 0, -1 ];
cmp_ok(min(map { $holdings[$_][0] - $holdings[ $_ - 1 ][0] } 1 .. $#holdings), '<=', 0, 'the heap does not keep growing');
cmp_ok($after->[0] - $before->[0], '<', 1024, 'nor much in all');
cmp_ok($after->[1] - $before->[1], '<', 16, 'nor do the memory contexts');
cmp_ok($after->[2], '<=', $before->[2], 'nor the open files');
is($after->[3], $before->[3], 'nor the shared segments');
is($after->[4], 0, 'and no temporary file, cursor or row of starql.progress is left');

$node->stop;
done_testing();
