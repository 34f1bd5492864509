# A session's plan is checked against other sessions' changes, once its tables are locked.

setup    { CALL create_stock(); }
teardown { CALL drop_stock(); }

session changer
step remap        { BEGIN; CALL map_pumps('high + 1'); }
step rename       { BEGIN; ALTER TABLE pumps RENAME high TO highest; }
step drop_key     { BEGIN; ALTER TABLE pumps DROP CONSTRAINT pumps_pkey; INSERT INTO pumps VALUES (1, 7, NULL, 30); }
step orphan       { BEGIN; ALTER TABLE pumps DROP CONSTRAINT pumps_maker_fkey; INSERT INTO pumps VALUES (2, 8, 1, 2); }
step inherit      { CREATE TABLE spares () INHERITS (pumps); INSERT INTO spares VALUES (1, 7, NULL, 40); }
step lock_makers  { BEGIN; LOCK makers; }
step lock_valves  { BEGIN; LOCK valves; }
step alter_valves { ALTER TABLE valves ADD size integer; }
step commit       { COMMIT; }
step rollback     { ROLLBACK; }

session reader
step begin        { BEGIN; }
step repeatable   { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM makers; }
step ask          { SELECT * FROM highs(); }
step impatient    { SET lock_timeout = 10; }
step patient      { RESET lock_timeout; }
step end          { COMMIT; }

# The model is that of the snapshot.
permutation ask remap ask commit ask
permutation ask remap rollback ask
permutation ask repeatable remap commit ask end ask

# The query waits with its old plan in hand. After the rename, the error is the mapping's.
permutation ask rename ask commit
permutation ask drop_key ask commit ask
permutation ask drop_key ask rollback
permutation ask orphan ask commit ask

# A new child does not wait for readers.
permutation begin ask inherit ask end

# It needs the parent of the join that it dropped, and no other mapped table.
permutation ask lock_makers ask commit
permutation ask lock_valves ask commit
permutation begin ask lock_valves commit end

# A table that has changed is needed once, to analyse its mappings again. Giving up spoils nothing.
permutation ask alter_valves lock_valves impatient ask(*) patient commit ask
