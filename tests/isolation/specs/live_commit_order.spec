# A pulse waits for the transactions that were writing when it fell due, and for no others.

setup    { CALL create_plant(); CALL register(); }
teardown { CALL drop_plant(); }

session slow
step slow_write     { BEGIN; CALL feed(30, 2); }
step slow_partition { BEGIN; INSERT INTO readings_1 VALUES (t(30), 1, 2); }
step slow_attach    { CREATE TABLE readings_2 PARTITION OF readings FOR VALUES IN (2); }
step slow_attached  { BEGIN; INSERT INTO readings_2 VALUES (t(30), 2, 2); }
step slow_savepoint { BEGIN; SAVEPOINT s; CALL feed(30, 2); RELEASE s; }
step slow_lock      { BEGIN; LOCK readings IN ROW EXCLUSIVE MODE; }
step slow_feed      { CALL feed(30, 2); }
step slow_analyze   { ANALYZE readings; }
step slow_bystander { BEGIN; SELECT count(*) FROM readings; CREATE TEMP TABLE other () ON COMMIT DROP; }
step slow_commit    { COMMIT; }
step slow_rollback  { ROLLBACK; }

session other
step other_write    { BEGIN; CALL feed(50, 4); }
step other_later    { BEGIN; CALL feed(70, 4); }
step other_commit   { COMMIT; }

session quick
step quick_write    { CALL feed(75, 8); }

session runner
setup               { CALL set_clock(1000); }
step cycle          { SELECT starql_step('totals'); }
step timeout        { CALL set_clock(1300); }
step outcome        { SELECT * FROM outcome(); }

# The older row commits last, or never.
permutation slow_write quick_write cycle outcome slow_commit cycle outcome
permutation slow_write quick_write cycle slow_rollback cycle outcome

# Two writers, in either order.
permutation slow_write other_write quick_write cycle other_commit cycle slow_commit cycle outcome
permutation slow_write other_write quick_write cycle slow_commit cycle other_commit cycle outcome

# Writers that overlap do not hold it back for ever.
permutation slow_write quick_write cycle other_later slow_commit cycle outcome other_commit

# Straight into a partition, even one that is newer than the first cycle.
permutation slow_partition quick_write cycle slow_commit cycle outcome
permutation cycle slow_attach slow_attached quick_write cycle slow_commit cycle outcome

# In a subtransaction; with no transaction id yet; holding the lock that VACUUM holds as well.
permutation slow_savepoint quick_write cycle slow_commit cycle outcome
permutation slow_lock quick_write cycle slow_feed slow_commit cycle outcome
permutation slow_write slow_analyze quick_write cycle slow_commit cycle outcome

# The idle timeout does not overrule a writer.
permutation cycle slow_write timeout cycle slow_commit cycle quick_write cycle outcome

# Reading the stream, or writing elsewhere, holds nothing back.
permutation slow_bystander quick_write cycle outcome slow_commit
