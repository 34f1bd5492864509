# The model and the registered queries survive a dump, a restore and a change of encoding.
use strict;
use warnings;
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = PostgreSQL::Test::Cluster->new('dump');
$node->init(extra => [ '--encoding=UTF8', '--locale=C' ]);
$node->start;
$ENV{PGCLIENTENCODING} = 'UTF8';

$node->safe_psql('postgres', 'CREATE ROLE analyst; CREATE DATABASE original');
$node->safe_psql('original', <<'SQL');
CREATE SCHEMA ext;
CREATE SCHEMA "Plant";
CREATE EXTENSION starql SCHEMA ext;
GRANT ALL ON SCHEMA ext, "Plant" TO analyst;
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA ext TO analyst;
SET ROLE analyst;
SET search_path = "Plant", ext;

CREATE TABLE readings (ts timestamp, probe integer, celsius double precision);
INSERT INTO readings VALUES ('2024-03-01 01:00', 1, 20), ('2024-03-01 01:00', 2, 30);
SELECT starql_set_prefix('', 'http://example.org/plant#');
SELECT starql_create_stream('readings', time_zone => 'Europe/Berlin', iri => 'urn:readings');
SELECT starql_load_ontology('plant', $$
    @prefix : <http://example.org/plant#> .
    :Kühler <http://www.w3.org/2000/01/rdf-schema#subClassOf> :Device .
    :partOf a <http://www.w3.org/2002/07/owl#TransitiveProperty> . $$);
SELECT starql_load_graph('inventory', '<#probe2> a <#Kühler> .', base => 'http://example.org/plant');
SELECT starql_add_mapping('seen', ':probe{probe} a :Seen .', 'SELECT DISTINCT probe FROM readings',
                          unique_key => '{probe}', static => true);
SELECT starql_load_mappings('site', $$[PrefixDeclaration]
p:  http://example.org/plant#

[SourceDeclaration]
password  swordfish

[MappingDeclaration] @collection [[
mappingId  temperature
target     p:probe{probe} p:celsius {celsius} .
source     SELECT probe, celsius FROM readings
]]$$);
SELECT starql_register($$
    CREATE STREAM devices AS SELECT { ?p ?deg }
    FROM STREAM readings [NOW - 30s, NOW] -> 1m
    WHERE { ?p a :Device }
    HAVING EXISTS i IN seq ( GRAPH i { ?p :celsius ?deg } ) $$);
INSERT INTO devices SELECT * FROM devices_run();
SELECT starql_create_rdf_stream('http://example.org/Notes');
SELECT starql_push('http://example.org/Notes', '[] <urn:says> "kühl"@de .');
SQL

my @views = qw(prefixes ontologies graphs streams mappings queries ignored_axioms vocabulary);
my $answer = '2024-03-01 00:00:00+00|http://example.org/plant#probe2|30';

sub query
{
	my ($database, $sql) = @_;
	return $node->safe_psql($database, "SET timezone = 'UTC'; SET ROLE analyst; $sql");
}

sub check_restored
{
	my ($database) = @_;
	foreach my $view (@views)
	{
		my $sql = "SELECT v FROM starql.$view v ORDER BY v::text";
		my $original = query('original', $sql) or die "starql.$view is empty";
		is(query($database, $sql), $original, "$database: starql.$view");
	}
	is(query($database, 'TABLE "Plant".devices'), $answer, "$database: stored results");
	is(query($database, 'SELECT * FROM "Plant".devices_run()'), $answer, "$database: a new run");
	is( query(
			$database, q{
			SELECT ext.starql_push('http://example.org/notes', '[] <urn:says> "kühl"@de .');
			SELECT count(*) FROM ext.starql_run('SELECT ?s ?o { ?s <urn:says> "kühl"@de, ?o }')
			WHERE bindings ->> 'o' = 'kühl';
			SELECT string_agg(arrival::text, ' ' ORDER BY "time") FROM "Plant"."http://example.org/notes"}),
		"1\n2\n1 2",
		"$database: an RDF stream keeps its triples, their order and its blank nodes apart");
	is( query(
			$database, q{SELECT ext.starql_unregister('devices', drop_results => true);
			             SELECT to_regclass('"Plant".devices') IS NULL}),
		"\nt",
		"$database: the owner can still unregister");
}

my $directory = PostgreSQL::Test::Utils::tempdir;

$node->command_ok([ 'pg_dump', '--file', "$directory/plain", 'original' ], 'plain dump');
unlike(slurp_file("$directory/plain"), qr/swordfish/, 'the dump holds no password');
$node->safe_psql('postgres', q{CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0});
$node->command_ok(
	[ 'psql', '--no-psqlrc', '--set=ON_ERROR_STOP=1', '--file', "$directory/plain", 'latin' ],
	'restore into another encoding');
check_restored('latin');

$node->command_ok([ 'pg_dump', '--format=custom', '--file', "$directory/custom", 'original' ],
	'custom dump');
$node->safe_psql('postgres', 'CREATE DATABASE parallel');
$node->command_ok(
	[ 'pg_restore', '--exit-on-error', '--jobs=3', '--dbname=parallel', "$directory/custom" ],
	'parallel restore');
check_restored('parallel');

$node->stop;
done_testing();
