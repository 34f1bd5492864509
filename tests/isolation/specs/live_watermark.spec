# The pulse at 60 includes the rows stamped 60, so it is not out while the watermark is just 60.

setup    { CALL create_plant(); CALL register(); }
teardown { CALL drop_plant(); }

session border
step border_write   { CALL feed(60, 2); }
step border_again   { CALL feed(60, 4); }
step border_open    { BEGIN; CALL feed(60, 4); }
step border_commit  { COMMIT; }

session quick
step reach          { CALL feed(70, 8); }
step pass           { CALL feed(70.000001, 16); }
step next_pulse     { CALL feed(135, 32); }

session runner
setup               { CALL set_clock(1000); }
step cycle          { SELECT starql_step('totals'); }
step until_border   { SELECT starql_step('totals', t(60)); }
step outcome        { SELECT * FROM outcome(); }

# Rows at the watermark arrive before and after a cycle, and count once in both their windows.
permutation border_write reach cycle outcome border_again pass cycle outcome next_pulse cycle outcome
permutation border_write reach cycle border_open pass cycle border_commit cycle outcome
permutation border_write until_border outcome border_again pass cycle outcome
