# The queries of one worker share its polls, its time and its memory.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $node = LiveNode->create('starql.max_live_workers = 1');
$node->set_clock(200);
$node->sql("SELECT starql_create_stream('readings', track_changes => true); CALL feed(0, 100)");
$LiveNode::queries{first} = $LiveNode::queries{totals} =~ s/totals/first/r;
$node->launch(qw(first totals));
$node->await_watermark(95);
$node->set_clock(1000);
$node->await_watermark(995);

# The second late row comes after the poll that found the stream idle, and before `totals` is served.
$node->hold_worker('first', 0, 'CALL feed(50, 50)');
$node->sql('CALL feed(990, 990)');
$node->open_gate;
$node->await('SELECT DISTINCT late_rows FROM starql.query_status', 6);
$node->set_clock(2000);
$node->results_ok(1995, 'a row that the poll has missed reaches the open windows');

# The trigger makes each transaction too slow to hold the whole repair.
$node->sql('CALL feed(2001, 60000)');
$node->set_clock(100_000);
$node->await_watermark(59_995);
$node->sql(<<'SQL');
SELECT starql_unregister('first');
CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS
'BEGIN PERFORM pg_sleep(0.05); RETURN NULL; END';
CREATE TRIGGER dawdle AFTER INSERT ON totals EXECUTE FUNCTION dawdle();
UPDATE readings SET celsius = 99 WHERE ts IN (SELECT t(s) FROM generate_series(3000, 60000, 4000) s);
SQL
$node->await("SELECT late_rows, verdict(name) FROM starql.query_status", '51|equal');
cmp_ok(
	$node->sql('SELECT count(DISTINCT xmin::text) FROM totals
	            WHERE time IN (SELECT t(s) FROM generate_series(3000, 60000, 4000) s)'),
	'>', 1, 'a long repair takes several transactions');

# Either of these fits the budget, and both do not.
$LiveNode::queries{$_} = "CREATE STREAM $_ AS SELECT { MEDIAN(?deg) AS ?middle }
    FROM STREAM readings [NOW - 10h, NOW] -> 5h HAVING EXISTS i IN seq ( GRAPH i { ?probe :celsius ?deg } )"
  for qw(big bigger);
$node->launch('big');
$node->await_watermark(59_995, 'big');
my $bytes = $node->sql($node->status('big', 'state_bytes'));
$node->configure('starql.max_state_memory', (int($bytes * 1.8 / 1024) | 1) . 'kB');
$node->launch('bigger');
$node->becomes($node->status('bigger', q{last_error ~ 'exceeds starql.max_state_memory'}),
	't', 'the budget is for the process');
is($node->sql($node->status('big', 'state')), 'running', 'and the one that was there goes on');

$node->stop;
done_testing();
