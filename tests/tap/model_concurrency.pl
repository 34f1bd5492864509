# Changes of the model take turns and see each other, and queries wait for none of them.
use strict;
use warnings;
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = PostgreSQL::Test::Cluster->new('concurrency');
$node->init;
$node->start;

$node->safe_psql('postgres', <<'SQL');
CREATE EXTENSION starql;
CREATE TABLE readings (ts timestamptz, probe integer);
INSERT INTO readings VALUES ('2024-03-01 00:00Z', 1);
SELECT starql_create_stream('readings');
SELECT starql_add_mapping('m', '<urn:probe{probe}> a <urn:Probe> .', 'SELECT probe FROM readings');
SQL

my $query = q{$$ SELECT { ?p } FROM STREAM readings [NOW - 30s, NOW] -> 1m
                 HAVING EXISTS i IN seq ( GRAPH i { ?p a <urn:Device> } ) $$};
my $count = "SELECT count(*) FROM starql_run($query)";

sub load_ontology
{
	my ($class) = @_;
	return "SELECT starql_load_ontology('o',
	    '<urn:Probe> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:$class> .')";
}

sub connect_session
{
	my $session = $node->background_psql('postgres');
	$session->query_safe(<<'SQL');
SET client_min_messages = error;
CREATE FUNCTION pg_temp.outcome(call text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE call;
    RETURN 'accepted';
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE;
END $$;
SQL
	return $session;
}

my $first = connect_session();
my $second = connect_session();

# Runs $holding in an open transaction, lets $waiting queue behind it, commits, and returns how
# $waiting ended.
sub race
{
	my ($holding, $waiting) = @_;
	$first->query_safe("BEGIN; $holding");
	$second->query_until(qr/sent/,
		"\\echo sent\nSELECT pg_temp.outcome(\$call\$ $waiting \$call\$) \\gset\n");
	$node->poll_query_until('postgres', 'SELECT count(*) > 0 FROM pg_locks WHERE NOT granted')
	  or die 'the second change did not wait';
	$first->query_safe('COMMIT');
	return $second->query_safe("SELECT :'outcome'");
}

is(race(load_ontology('A'), load_ontology('Device')), 'accepted', 'two loads of one name');
is($second->query_safe($count), '1', 'the later one holds');

$first->query_safe('BEGIN; ' . load_ontology('Other'));
is($second->query_safe($count), '1', 'a query neither waits for a change nor sees it early');
$first->query_safe('COMMIT');
is($second->query_safe($count), '0', 'a commit reaches the ontology that a session has cached');

my $register = "SELECT starql_register($query, 'q')";
my $drop = "SELECT starql_drop('stream', 'readings')";
is(race($register, $drop), '2BP01', 'a drop sees the query that it waited for');
$first->query_safe("SELECT starql_unregister('q')");
is(race($drop, $register), '42704', 'a registration sees the drop that it waited for');

$first->query_safe("SELECT starql_create_stream('readings')");
$second->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1');
$first->query_safe($register);
is($second->query_safe("SELECT pg_temp.outcome(\$\$ $drop \$\$)"),
	'40001', 'a change under a stale snapshot fails');
$second->query_safe('ROLLBACK');

$first->quit;
$second->quit;
$node->stop;
done_testing();
