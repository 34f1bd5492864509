# The stream dialects in a worker: pulses that the data decides, across cycles and a lost state.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $totals = 'SELECT ?probe (COUNT(*) AS ?n) (SUM(?deg) AS ?total)';
my $reading = '{ ?probe :celsius ?deg }';
my %queries = (
	coprime => "REGISTER ISTREAM <coprime> AS $totals
	    FROM NAMED WINDOW <a> ON readings [RANGE 10s STEP 7s]
	    FROM NAMED WINDOW <b> ON readings [RANGE 3s STEP 1001ms REPORT NON_EMPTY_CONTENT]
	    WHERE { { WINDOW <a> $reading } UNION { WINDOW <b> $reading } } GROUP BY ?probe",
	batches => "REGISTER QUERY batches AS $totals FROM STREAM readings [TRIPLES 2]
	    WHERE $reading GROUP BY ?probe",
	arrivals => "REGISTER QUERY arrivals AS SELECT ?probe
	    WHERE { STREAM readings [RANGE 5s] $reading ?probe :limit ?limit FILTER (?deg > ?limit) }");
%LiveNode::queries = (%LiveNode::queries, %queries);

my $node = LiveNode->create;
$node->sql('CALL feed(0, 100)');
$node->launch(sort keys %queries);
$node->results_ok(95, 'a backlog gives the results of a run');

$node->sql('CALL feed(101, 130)');
$node->results_ok(125, 'and so do later cycles');

$node->sql('SELECT starql_stop(name) FROM starql.queries');
$node->sql('CALL feed(400, 500)');
$node->sql('SELECT starql_start(name) FROM starql.queries');
$node->results_ok(495, 'also after a stop and a silence');
is($node->sql('SELECT sum(n) FROM batches WHERE time < t(495)'),
	3 * (131 + 95), 'each element is in one batch');

$node->stop;
done_testing();
