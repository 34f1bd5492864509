# With track_changes, a change behind the watermark is repaired by the first cycle after its commit,
# however it overlaps with other cycles. The writer waits for none of them.

setup
{
    CALL set_clock(80);
    CALL create_plant(track_changes => true);
    CALL feed(30, 2);
    CALL feed(75, 4);
    CALL register();
}
teardown { CALL drop_plant(); }

session late
setup                   { CALL set_clock(80); }
step late_begin         { BEGIN; }
step late_snapshot      { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM readings; }
step late_insert        { CALL feed(40, 8); }
step late_update        { UPDATE readings_1 SET celsius = 16 WHERE ts = t(30); }
step late_delete        { DELETE FROM readings WHERE ts = t(30); }
step late_undone        { SAVEPOINT s; CALL feed(45, 32); ROLLBACK TO s; }
step on_time            { CALL feed(78, 64); }
step late_commit        { COMMIT; }
step late_rollback      { ROLLBACK; }

session runner
setup                   { CALL set_clock(80); }
step begin              { BEGIN; }
step start              { SELECT starql_step('totals', t(1)); }
step cycle              { SELECT starql_step('totals'); }
step refresh            { SELECT starql_refresh('totals', t(0), t(61)); }
step later              { CALL set_clock(140); CALL feed(135, 128); }
step commit             { COMMIT; }
step rollback           { ROLLBACK; }
step outcome            { SELECT * FROM outcome(); }

# A cycle runs while the change is open.
permutation cycle late_begin late_insert cycle outcome late_commit cycle outcome
permutation cycle late_begin late_update cycle late_commit cycle outcome
permutation cycle late_begin late_delete cycle late_commit cycle outcome
permutation cycle late_begin late_insert cycle late_rollback cycle outcome
permutation cycle late_begin late_insert late_undone late_commit cycle outcome

# The change commits while the cycle that makes it late is open, be that the first one.
permutation start begin cycle late_insert commit cycle outcome
permutation begin cycle late_insert commit cycle outcome

# The writer's snapshot is older than the query's first cycle.
permutation late_snapshot cycle late_insert late_commit cycle outcome

# Another change commits during a repair or a refresh; a repair that rolls back is still owed.
permutation cycle late_insert begin cycle late_update commit cycle outcome
permutation cycle begin refresh late_insert commit cycle outcome
permutation cycle late_insert begin cycle rollback cycle outcome

# A slow writer that was on time is waited for, and is not late.
permutation cycle late_begin on_time later cycle late_commit cycle outcome
