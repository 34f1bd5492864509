# The watermark never passes the clock, and follows it while a stream is idle.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $node = LiveNode->create('starql.max_live_workers = 1');
$node->set_clock(200);

# The stream `doors` is never fed and idle after a second. As all queries share one worker, the
# watermark of `unopened` shows which time that worker has seen.
$node->sql(<<'SQL');
CREATE TABLE doors (ts timestamptz, probe integer);
CREATE INDEX ON doors (ts);
SELECT starql_create_stream('readings', idle_timeout => '2min'),
       starql_create_stream('doors', idle_timeout => '1s', lateness => '0s'),
       starql_add_mapping('doors', ':probe{probe} a :Opened .', 'SELECT probe FROM doors');
CALL feed(0, 100);
INSERT INTO readings VALUES ('2099-01-01', 1, 99);
SQL
my $absent = 'SELECT { ?probe } FROM STREAM %s [NOW - 5m, NOW] -> 1m WHERE { ?probe :limit ?limit }
    HAVING NOT EXISTS i IN seq ( GRAPH i { ?probe %s } )';
$LiveNode::queries{silent} =
  'CREATE ISTREAM silent AS ' . sprintf($absent, 'readings', ':celsius ?deg');
$LiveNode::queries{unopened} =
  'CREATE STREAM unopened AS ' . sprintf($absent, 'doors', 'a :Opened');
$node->launch(qw(totals silent unopened));

sub advance_clock
{
	my ($seconds) = @_;
	$node->set_clock($seconds);
	$node->await_watermark($seconds, 'unopened');
	return;
}

my $progress = $node->status('totals', 'extract(epoch FROM watermark - t(0))::integer, lag');
my $waiting_for = $node->status('totals', 'waiting_for');

$node->results_ok(95, 'a row dated 2099 changes no result', 'totals');
is($node->sql($progress), '95|00:01:45', 'nor the watermark');
$node->becomes(
	$waiting_for,
	'a row of stream "readings" later than 2024-03-01T00:01:45Z, or its idle timeout of 2m',
	'the next pulse waits for a row');
$node->await($node->status('unopened', q{waiting_for ~ '^a row of stream "doors"'}));
is($node->sql('SELECT count(*) FROM unopened'), '0', 'a stream never fed waits for its timeout');

advance_clock(319);
$node->results_ok(319, 'and then gives results', 'unopened');
is($node->sql($progress), '95|00:03:44', 'a second before the idle timeout, the watermark stays');

advance_clock(320);
$node->results_ok(315, 'at the timeout, it follows the clock', 'totals');
is($node->sql($progress), '315|00:00:05', 'less the lateness');

# The last readings are at 100, so the first window without any ends at 420.
advance_clock(425);
$node->await_watermark(420, 'silent');
$node->becomes(
	$node->status('silent', 'waiting_for'),
	'the clock to pass 2024-03-01T00:07:05Z; stream "readings" is idle',
	'the next pulse waits for the clock');
is($node->sql('SELECT count(*) FROM silent'), '0', 'no probe is silent yet');
advance_clock(426);
$node->results_ok(421, '"silent for five minutes" fires with no input', 'silent');
is($node->sql('SELECT count(*), every(time = t(420)) FROM silent'), '3|t', 'once for each probe');

$node->sql('CALL feed(427, 500)');
advance_clock(460);
$node->results_ok(455, 'rows ahead of the clock count once it reaches them', 'totals');
is($node->sql($progress), '455|00:00:05', 'and no sooner');
advance_clock(550);
$node->results_ok(495, 'the rest of them', 'totals');
is($node->sql($progress), '495|00:00:55', 'new rows end the idleness');

$node->register('rising');
$node->sql("SELECT starql_start('rising'); CALL feed(546, 650)");
advance_clock(650);
$node->await_watermark(645, 'rising');
is($node->sql("SELECT verdict('rising', t(550)), min(time) >= t(550) FROM rising"),
	'equal|t', 'without "since", a query starts at the clock');

$LiveNode::queries{ending} = $LiveNode::queries{totals} =~ s/totals/ending/r =~
  s/HAVING/USING PULSE WITH START = "2024-03-01T00:00:00Z", END = "2024-03-01T00:01:00Z" HAVING/r;
$node->launch('ending');
$node->becomes(
	$node->status('ending', 'waiting_for'),
	'nothing: the query has reached its END',
	'a query with an END says so');
$node->results_ok(60, 'and has all its results', 'ending');

# The real clock is years past the readings, and the worker takes it as it is.
$node->sql("SELECT starql_stop('unopened')");
$node->configure('starql.fixed_clock', '');
$node->await($node->status('totals', "watermark > t(86400)"));
is($node->sql($node->status('totals', "watermark < clock_timestamp(), verdict(name)")),
	't|equal', 'the row dated 2099 waits for the real clock too');

$node->stop;
done_testing();
