# No document or query makes the server read a file or open a connection. Both are the test's own.
use strict;
use warnings;
use IO::Select;
use IO::Socket::INET;
use POSIX qw(mkfifo);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = PostgreSQL::Test::Cluster->new('closed');
$node->init;
$node->append_conf('postgresql.conf', "statement_timeout = '20s'");
$node->start;
$node->safe_psql('postgres', 'CREATE EXTENSION starql');

my $listener = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 16) or die "no socket: $!";
# Opening a pipe that nobody writes to would wait until the timeout.
my $pipe = PostgreSQL::Test::Utils::tempdir . '/pipe';
mkfifo($pipe, 0666) or die "no pipe: $!";

my $rdf = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="e:"';
my $refused = qr/ERROR: .*(entit|not supported|does not exist)/i;
my $missing = qr/NOTICE: .* not loaded/;

foreach my $iri ("file://$pipe", 'http://127.0.0.1:' . $listener->sockport . '/o.owl')
{
	my $said = qq{$rdf><rdf:Description rdf:about="e:s"><e:p>&x;</e:p></rdf:Description></rdf:RDF>};
	my @cases = (
		[ 'an import in Turtle', "<e:o> a <http://www.w3.org/2002/07/owl#Ontology> ;
		      <http://www.w3.org/2002/07/owl#imports> <$iri> .", $missing ],
		[ 'an import in functional syntax', "Ontology(<e:o> Import(<$iri>))", $missing ],
		[ 'an import in OWL/XML',
			qq{<Ontology xmlns="http://www.w3.org/2002/07/owl#"><Import>$iri</Import></Ontology>}, $missing ],
		[ 'an external entity', qq{<!DOCTYPE r [<!ENTITY x SYSTEM "$iri">]>$said}, $refused ],
		[ 'a parameter entity', qq{<!DOCTYPE r [<!ENTITY % p SYSTEM "$iri"> %p;]>$said}, $refused ],
		[ 'an external DTD', qq{<!DOCTYPE r SYSTEM "$iri">$said}, $refused ]);
	foreach my $case (@cases)
	{
		my ($name, $document, $outcome) = @$case;
		like(($node->psql('postgres', "SELECT starql_load_ontology('o', \$\$$document\$\$)"))[2],
			$outcome, "$name of $iri");
	}
	like(($node->psql('postgres', "SELECT starql_run('$_')"))[2], $refused, $_)
	  for "ASK FROM <$iri> {}", "ASK { SERVICE <$iri> {} }", "LOAD <$iri>";
}
ok(!IO::Select->new($listener)->can_read(0), 'nobody has connected');

$node->stop;
done_testing();
