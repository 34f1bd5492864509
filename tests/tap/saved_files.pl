# The files of examples/plant give the same rows however they were saved, or a message with the cause.
use strict;
use warnings;
use utf8;
use Encode qw(decode encode);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = PostgreSQL::Test::Cluster->new('saved');
$node->init(extra => [ '--encoding=UTF8', '--locale=C' ]);
$node->start;
$ENV{PGCLIENTENCODING} = 'UTF8';

sub example { return slurp_file("examples/plant/$_[0]"); }

# Each says that "Kühler" is the label of the probe TC1.
my %graphs = (
	turtle => "PREFIX : <http://example.org/plant#>\n:TC1\n    :label \"Kühler\" .\n",
	rdfxml => qq{<?xml version="1.0" encoding="UTF-8"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://example.org/plant#">
    <rdf:Description rdf:about="http://example.org/plant#TC1"><label>Kühler</label></rdf:Description>
</rdf:RDF>\n});
my %clean = (
	ontology => example('ontology.ttl'),
	functional => "Prefix(:=<http://example.org/plant#>)\nOntology(\n    SubClassOf(:Sensor :Device)\n)\n",
	mappings => example('mappings.obda'),
	r2rml => qq{PREFIX rr: <http://www.w3.org/ns/r2rml#>
<urn:kinds> rr:logicalTable [ rr:tableName "sensors" ] ;
    rr:subjectMap [ rr:template "http://example.org/plant#{tag}" ] ;
    rr:predicateObjectMap [ rr:predicate <urn:kind> ; rr:objectMap [ rr:column "kind" ] ] .\n},
	graph => $graphs{turtle},
	starql => example('rising.starql'),
	sparql => "PREFIX : <http://example.org/plant#>
SELECT * WHERE {\n    ?s a :Device ; :label ?label ; <urn:kind> ?kind FILTER (?label = \"Kühler\") }\n",
	lars => "#stream reads/2 = readings(sensor, value).\n#tick 1 min.
hot(S) :-\n    [2] box reads(S, _), reads(S, V), V > 469, S != \"TC1\".\n");

sub as_text { return "'" . encode('UTF-8', $_[0] =~ s/'/''/gr) . "'"; }
sub as_bytes { return "'\\x" . unpack('H*', encode($_[1], $_[0])) . "'::bytea"; }

# All rows, or the error. `%changed` has SQL values that take the place of clean files.
sub outcome
{
	my ($database, %changed) = @_;
	my %file = map { $_ => $changed{$_} // as_text($clean{$_}) } keys %clean;
	my (undef, $rows, $errors) = $node->psql(
		$database, "BEGIN; SET LOCAL client_min_messages = error;
		SELECT starql_load_ontology('o', $file{ontology}), starql_load_ontology('f', $file{functional}),
		       starql_load_mappings('m', $file{mappings}), starql_load_mappings('r', $file{r2rml}),
		       starql_load_graph('g', $file{graph});"
		  . join('', map { "SELECT * FROM starql_run($file{$_}) ORDER BY 1, 2;" } qw(starql sparql lars))
		  . 'ROLLBACK');
	return decode('UTF-8', $errors || $rows);
}

foreach my $encoding (qw(UTF8 LATIN1))
{
	$node->safe_psql('postgres', qq{CREATE DATABASE "$encoding" ENCODING '$encoding' TEMPLATE template0});
	$node->safe_psql($encoding,
		example('tables.sql') . "CREATE EXTENSION starql; SELECT starql_create_stream('readings')");
}
my $expected = outcome('UTF8');
like($expected, qr/#TC2.*"label": "Kühler".*"predicate": "hot"/s, 'each clean query has rows');

my $keywords = qr/\b(PREFIX|CREATE|STREAM|SELECT|AS|FROM|NOW|WHERE|HAVING|EXISTS|FORALL|IN|GRAPH|AND|IF|THEN
                    |GROUP|BY|MIN|MAX|FILTER|mappingId|target|source|\w+Declaration|collection
                    |prefix|Prefix|(?<!:)Ontology|SubClassOf|stream|tick|min|box)\b/x;
my %changes = (
	'nothing' => sub { $_[0] },
	'a byte order mark' => sub { "\x{FEFF}$_[0]" },
	'CRLF' => sub { $_[0] =~ s/\n/\r\n/gr },
	'tabs' => sub { $_[0] =~ s/ +/\t/gr },
	'spaces' => sub { $_[0] =~ s/\t/    /gr },
	'non-breaking spaces' => sub { $_[0] =~ s/[ \t]/\x{A0}/gr },
	'no final newline' => sub { $_[0] =~ s/\s+\z//r },
	'small letters' => sub { $_[0] =~ s/$keywords/\L$1/gr },
	'capitals' => sub { $_[0] =~ s/$keywords/\U$1/gr });
my @documents = qw(ontology functional mappings r2rml graph);

foreach my $database (qw(UTF8 LATIN1))
{
	foreach my $change (sort keys %changes)
	{
		my %changed = map { $_ => $changes{$change}->($clean{$_}) } keys %clean;
		is(outcome($database, map { $_ => as_bytes($changed{$_}, 'UTF-8') } @documents),
			$expected, "$database: bytes with $change");
		# No text in Latin-1 has that character.
		next if $database eq 'LATIN1' && $change eq 'a byte order mark';
		is(outcome($database, map { $_ => as_text($changed{$_}) } keys %clean),
			$expected, "$database: text with $change");
	}
	foreach my $encoding (qw(UTF-16LE UTF-16BE))
	{
		is(outcome($database, map { $_ => as_bytes("\x{FEFF}$clean{$_}", $encoding) } @documents),
			$expected, "$database: $encoding");
	}
	foreach my $encoding (qw(UTF-8 UTF-16 ISO-8859-1))
	{
		my $declared = $graphs{rdfxml} =~ s/UTF-8/$encoding/r =~ s/\n/\r\n/gr;
		is(outcome($database, graph => as_bytes($declared, $encoding)),
			$expected, "$database: XML that declares $encoding");
		is(outcome($database, graph => as_text($declared)), $expected, "$database: the same as text");
	}

	my $indented = $graphs{rdfxml} =~ s/ /\x{A0}/gr;
	is(outcome($database, graph => as_text($indented)), $expected, "$database: XML with non-breaking spaces");

	my $page = "<!DOCTYPE html>\n<html><head><title>404</title></head><body>Déjà parti<br></body></html>";
	foreach my $name (@documents)
	{
		like(outcome($database, $name => $_), qr/found an HTML page/, "$database: a web page as $name")
		  for as_text($page), as_bytes($page, 'ISO-8859-1'), as_bytes($page, 'UTF-16');
	}
	foreach my $name (qw(mappings r2rml graph))
	{
		like(
			outcome($database, $name => as_bytes(curled($clean{$name}), 'UTF-8')),
			qr/typographic quote .*at line \d+/,
			"$database: typographic quotes in $name");
	}
}

sub curled { return $_[0] =~ s/"([^"]*)"/“$1”/gr =~ s/'([^']*)'/‘$1’/gr; }

my %quoted = (
	sparql => $clean{sparql},
	lars => $clean{lars},
	starql => $clean{starql} =~ s/-> 10m/-> "PT10M"/r,
	graph => $graphs{rdfxml},
	functional => $clean{functional} =~ s/SubClassOf.*/DataPropertyAssertion(:label :TC1 "a b")/r);
foreach my $name (sort keys %quoted)
{
	like(outcome('UTF8', $name => as_text(curled($quoted{$name}))),
		qr/typographic quote .*at line \d+/, "typographic quotes in $name");
}

$node->stop;
done_testing();
