# A historic run, split by time across two hot standbys.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use Test::More;

my $primary = PostgreSQL::Test::Cluster->new('primary');
$primary->init(allows_streaming => 1);
$primary->append_conf('postgresql.conf', "timezone = 'UTC'");
$primary->start;
$primary->safe_psql(
	'postgres', q{
	CREATE EXTENSION starql;
	CREATE TABLE readings (ts timestamptz NOT NULL, probe integer NOT NULL, celsius float8);
	INSERT INTO readings
	SELECT timestamptz '2024-03-01' + n * interval '15 seconds', 1 + n % 4, n * 37 % 101
	FROM generate_series(0, 11519) AS n;
	CREATE INDEX ON readings (ts);
	ANALYZE readings;
	SELECT starql_create_stream('readings'), starql_set_prefix('', 'http://example.org/');
	SELECT starql_add_mapping('readings', ':p{probe} :celsius {celsius} .', 'SELECT * FROM readings');
	SELECT starql_register($$
	    CREATE STREAM hottest AS SELECT { ?p MAX(?deg) AS ?top } FROM STREAM readings [NOW - 20m, NOW] -> 1m
	    HAVING EXISTS i IN seq ( GRAPH i { ?p :celsius ?deg } ) GROUP BY ?p $$);
	SELECT starql_register($$
	    CREATE ISTREAM warming AS SELECT { ?p } FROM STREAM readings [NOW - 1m, NOW] -> 1m
	    HAVING rising(seq, ?p :celsius *) $$);});

$primary->backup('base');
my @standbys = map {
	my $standby = PostgreSQL::Test::Cluster->new($_);
	$standby->init_from_backup($primary, 'base', has_streaming => 1);
	$standby->start;
	$standby;
} qw(first second);
is($_->safe_psql('postgres', 'SELECT pg_is_in_recovery()'), 't', $_->name . ' is a standby') for @standbys;

my @times = ('2024-03-01', '2024-03-01 23:41:30Z', '2024-03-03');
my $parallel = 'SET starql.min_parallel_rows = 0;';

sub rows_of
{
	my ($node, $name, $since, $until) = @_;
	return $node->safe_psql('postgres', "$parallel SELECT * FROM ${name}_run('$since', '$until') ORDER BY 1, 2");
}

for my $name (qw(hottest warming))
{
	my @parts = map { rows_of($standbys[$_], $name, @times[ $_, $_ + 1 ]) } 0, 1;
	isnt($parts[$_], '', "part $_ of $name has rows") for 0, 1;
	ok(join("\n", @parts) eq rows_of($primary, $name, @times[ 0, 2 ]), "the parts of $name add up to one run");
}

like(
	$standbys[0]->safe_psql('postgres', "$parallel SELECT starql_explain('hottest', run => true, format => 'json')"),
	qr/"workers_launched": ?[1-9]/,
	'a standby uses parallel workers');

# A session that has the old model in its cache.
my $session = $standbys[0]->background_psql('postgres');
my $top = "SELECT max(top) FROM hottest_run('2024-03-01', '2024-03-02')";
is($session->query_safe($top), '100', 'a session on a standby has a model');
$primary->safe_psql('postgres',
	"SELECT starql_add_mapping('readings', ':p{probe} :celsius {c} .', 'SELECT probe, celsius / 2 AS c FROM readings')");
$primary->wait_for_catchup($standbys[0]);
is($session->query_safe($top), '50', 'and follows its changes');
$session->quit;

like($standbys[0]->safe_psql('postgres', "SELECT starql_translate('hottest', 'spark')"),
	qr/^WITH /, 'a standby translates');
like(($standbys[0]->psql('postgres', "SELECT starql_start('hottest')"))[2],
	qr/read-only transaction|recovery/, 'live queries need the primary');

done_testing();
