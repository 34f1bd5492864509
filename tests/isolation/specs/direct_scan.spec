# The direct scan reads under the statement's snapshot, and takes the locks that SERIALIZABLE needs.

setup    { CALL create_gauges(); }
setup    { VACUUM (FREEZE, ANALYZE) gauges; }
teardown { CALL drop_gauges(); }

session writer
step hold         { SELECT pg_advisory_lock(1); }
step release      { SELECT pg_advisory_unlock(1); }
step begin_w      { BEGIN; }
step serial_w     { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT count(*) FROM alarms; }
step change       { UPDATE gauges SET level = 2 WHERE id % 2 = 0; }
step change_one   { UPDATE gauges SET level = 2 WHERE id = 700; }
step delete       { DELETE FROM gauges WHERE id % 10 = 1; }
step insert       { INSERT INTO gauges SELECT id, t(id - 1000), 5 FROM generate_series(1001, 1500) AS id; }
step vacuum       { VACUUM gauges; }
step commit_w     { COMMIT; }

session reader
step repeatable   { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step serial_r     { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step ask          { SELECT * FROM levels('level'); }
step ask_slowly   { SELECT * FROM levels('gated'); }
step alarm        { INSERT INTO alarms VALUES (1); }
step commit_r     { COMMIT; }

# Writes that are not committed, and those that the snapshot is older than.
permutation begin_w change delete insert ask commit_w ask
permutation repeatable ask change delete insert vacuum ask commit_r ask

# The same in the middle of a scan, which waits at its 500th row with a page pinned.
permutation hold ask_slowly change delete insert vacuum release ask

# The writer changes a row that the reader has read, and reads a table that the reader writes.
permutation serial_r serial_w ask change_one alarm commit_w commit_r
permutation serial_r serial_w change_one ask alarm commit_w commit_r
