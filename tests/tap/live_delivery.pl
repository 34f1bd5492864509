# How results are delivered: notifications, retention and the order of a cascade.
use strict;
use warnings;
use LiveNode;
use Test::More;

my $node = LiveNode->create;
my $listener = $node->session('LISTEN totals; LISTEN sums');

# The channel and payload of all that were sent since the last call. They arrive in commit order.
sub notifications
{
	$node->sql("NOTIFY totals, 'end'");
	my $output = '';
	$output .= $listener->query_safe('SELECT') until $output =~ /payload "end"/;
	return [ map { /"(\w+)" with payload "(\{.*)" received/ ? "$1 $2" : () } split /\n/, $output ];
}

sub feed
{
	my ($first, $last) = @_;
	$node->sql("CALL feed($first, $last)");
	$node->await_watermark($last - 5);
	return;
}

$node->launch('totals');
feed(0, 8);
my $times = '"since":"2024-03-01T00:00:00Z","until":"2024-03-01T00:00:03Z"';
is_deeply(notifications(), [qq(totals {"query":"totals","rows":3,$times})], 'a commit notifies');
feed(9, 12);
is_deeply(notifications(), [], 'but not one without results');

$node->sql("SELECT starql_alter_query('totals', notify_channel => 'sums')");
feed(13, 18);
like("@{ notifications() }", qr/^sums \{"query":"totals","rows":3,[^{]*$/, 'another channel');

$node->hold_worker('totals', 20, 'CALL feed(19, 28)');
is_deeply(notifications(), [], 'nothing is announced before it is visible');
$node->open_gate;
$node->await_watermark(23);
is(scalar @{ notifications() }, 1, 'and once when it is');

$node->sql("SELECT starql_alter_query('totals', notify_channel => '')");
feed(29, 200);
is_deeply(notifications(), [], 'no channel');
$listener->quit;

$node->sql("SELECT starql_create_stream('readings', track_changes => true),
                   starql_alter_query('totals', retention => '1min')");
my $kept =
  "SELECT extract(epoch FROM min(time) - t(0))::integer, verdict('totals', min(time)) FROM totals";
feed(201, 300);
is($node->sql($kept), '240|equal', 'retention keeps the last minute');
$node->sql('DELETE FROM readings WHERE ts IN (t(100), t(230))');
$node->await($node->status('totals', 'late_rows'), '6');
is($node->sql($kept), '240|equal', 'a repair brings no expired result back');
$node->sql("SELECT starql_alter_query('totals', retention => '0')");
feed(301, 400);
is($node->sql($kept), '240|equal', 'a retention of zero keeps all from then on');
$node->sql("SELECT starql_unregister('totals')");

# The reader is started first, and its name sorts first. Its trigger counts what its source lacks.
$node->register(qw(hot alarms));
$node->sql(<<'SQL');
CREATE TABLE sightings (missing bigint);
CREATE FUNCTION note_source() RETURNS trigger LANGUAGE plpgsql SET search_path = public AS $$
BEGIN
    INSERT INTO sightings SELECT count(*) FROM (
        SELECT * FROM hot_run(t(0), NEW.time + '1ms') EXCEPT ALL TABLE hot) missing;
    RETURN NEW;
END $$;
CREATE TRIGGER note_source AFTER INSERT ON alarms FOR EACH ROW EXECUTE FUNCTION note_source();
SELECT starql_start('alarms', t(0)), starql_start('hot', t(0));
SQL
$node->results_ok(395, 'a cascade');
is($node->sql('SELECT count(DISTINCT pid) FROM starql.query_status'), '1', 'shares a worker');

my $locker = $node->session('BEGIN; LOCK hot');
$node->sql('CALL feed(401, 500)');
$node->becomes(
	'SELECT waiting_for FROM starql.query_status ORDER BY name',
	qq{query "hot", which feeds it\na lock on one of its tables},
	'a reader waits for its source');
$locker->query_safe('COMMIT');
$locker->quit;
$node->results_ok(495, 'and then follows it');
is($node->sql('SELECT DISTINCT missing FROM sightings'), '0', 'it never ran ahead of it');

$node->sql("SELECT starql_stop('hot'); CALL feed(501, 600)");
$node->results_ok(595, 'a reader does not wait for a source that is stopped', 'alarms');

$node->stop;
done_testing();
