# A write that is open while a query is registered or started is neither waited for nor missed.

setup    { CALL create_plant(); }
teardown { CALL drop_plant(); }

session slow
step slow_write     { BEGIN; CALL feed(30, 2); }
step slow_commit    { COMMIT; }

session quick
step quick_write    { CALL feed(75, 4); }

session runner
setup               { CALL set_clock(1000); }
step begin          { BEGIN; }
step register       { CALL register(); }
step start          { SELECT starql_start('totals', t(0)); }
step cycle          { SELECT starql_step('totals'); }
# Within the transaction of the start, so that no worker takes the query.
step stop           { SELECT starql_stop('totals'); }
step commit         { COMMIT; }
step outcome        { SELECT * FROM outcome(); }

permutation slow_write quick_write register cycle slow_commit cycle outcome
permutation slow_write quick_write begin register start cycle stop commit slow_commit cycle outcome

# Nor does an open registration hold up a writer.
permutation begin register start slow_write quick_write cycle slow_commit cycle stop commit outcome
