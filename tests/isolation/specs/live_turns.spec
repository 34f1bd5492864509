# Those who move a query on, or change it, take turns. Writers wait for none of them.

setup    { CALL create_plant(); CALL register(); CALL feed(30, 2); CALL feed(75, 4); }
teardown { CALL drop_plant(); }

session first
setup                   { CALL set_clock(1000); BEGIN; }
step first_cycle        { SELECT starql_step('totals'); }
step first_stop         { SELECT starql_stop('totals'); }
step first_refresh      { SELECT starql_refresh('totals', t(0), t(61)); }
step first_unregister   { SELECT starql_unregister('totals'); }
step first_commit       { COMMIT; }
step first_rollback     { ROLLBACK; }

session second
setup                   { CALL set_clock(1000); }
step second_cycle       { SELECT starql_step('totals'); }
step second_snapshot    { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM totals; }
step second_until       { SELECT starql_step('totals', t(65)); }
step second_rollback    { ROLLBACK; }
step second_stop        { SELECT starql_stop('totals'); }
step second_refresh     { SELECT starql_refresh('totals', t(0), t(61)); }
step second_unregister  { SELECT starql_unregister('totals'); }
step remains            { SELECT count(*) FROM starql.query_status; SELECT count(*) FROM totals; }
step outcome            { SELECT * FROM outcome(); }

session writer
step write              { CALL feed(135, 8); }
step rewrite            { UPDATE readings SET celsius = 16 WHERE ts = t(75); }
step delete             { DELETE FROM readings WHERE ts = t(135); }

# Two cycles write each pulse once. The second sees what was committed while it waited.
permutation first_cycle second_cycle first_commit outcome
permutation first_cycle second_cycle first_rollback outcome
permutation first_cycle second_cycle write first_commit outcome
permutation second_snapshot first_cycle first_commit second_until second_rollback outcome

permutation first_cycle second_stop first_commit outcome
permutation first_stop second_cycle first_commit outcome

permutation first_cycle second_refresh first_commit outcome
permutation first_refresh second_cycle first_commit outcome
permutation second_cycle first_refresh second_refresh first_commit outcome

permutation first_cycle second_unregister first_commit remains
permutation first_unregister second_cycle first_commit remains
permutation first_unregister second_cycle first_rollback outcome

permutation first_cycle first_refresh write rewrite delete first_commit outcome
