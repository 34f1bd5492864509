# LARS programs in a worker give what a stored run gives that hides the future.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $node = LiveNode->create("shared_preload_libraries = 'starql'");
my $data = '#stream reading/2 = readings(probe, celsius). #background limit/2 = limits(probe, celsius).
    #tick 5 s. #visible past. ';
%LiveNode::queries = (
	steady => 'warm(P) :- limit(P,_), [3] box reading(P,_). young :- not @(now-30) true.',
	over => '@T over(P) :- [2] @T reading(P,C), limit(P,L), C > L.',
	latest => 'latest(P,C) :- [#2 by reading(1)] diamond reading(P,C).');
my @names = sort keys %LiveNode::queries;

$node->sql("SELECT starql_create_stream('readings', track_changes => true)");
$node->sql("SELECT starql_register(\$\$ $data $LiveNode::queries{$_} \$\$, '$_'), starql_start('$_', t(0))")
  for @names;
$node->await("SELECT every(state = 'running') FROM starql.query_status");

$node->sql('CALL feed(52, 103)');
$node->results_ok(95, 'started on an empty table');
is($node->sql('SELECT min(time) = t(50) FROM steady'), 't', 'the timeline begins with the first row');

$node->sql("CALL feed($_, $_ + 2)") for map { 104 + 3 * $_ } 0 .. 11;
$node->results_ok(130, 'points that fill over several cycles');

$node->restart;
$node->sql('CALL feed(140, 200)');
$node->results_ok(195, 'after a restart');

$node->sql('CALL feed(21, 21); CALL feed(201, 220)');
$node->results_ok(215, 'after a row from before the timeline');

$node->sql('UPDATE limits SET celsius = 10; CALL feed(221, 260)');
$node->await_watermark(255);
is($node->sql("SELECT verdict('over', t(215))"), 'equal', 'after a change of the background');

$node->stop;
done_testing();
