-- A CQL query with ISTREAM, as a LARS program. Run it with psql from this directory.

\pset footer off
SET TimeZone = 'UTC';

CREATE TABLE bids (ts timestamptz, item text, price numeric);
INSERT INTO bids VALUES
    ('2024-03-01 10:00', 'clock', 120), ('2024-03-01 10:01', 'vase', 80),
    ('2024-03-01 10:02', 'clock', 135), ('2024-03-01 10:03', 'vase', 100.5),
    ('2024-03-01 10:07', 'clock', 150);

CREATE EXTENSION starql;
SELECT starql_create_stream('bids') \gset

\echo
\echo 'Which items have just begun to draw high bids?'
\echo
TABLE bids;

\echo 'In CQL that is'
\echo
\echo '    SELECT ISTREAM(DISTINCT item) FROM bids [RANGE 2 MINUTES] WHERE price > 100'
\echo
\echo 'and in LARS:'
\echo
\set program `cat high_bids.lars`
\echo :program
\echo
SELECT time, bindings -> 'args' ->> 0 AS item FROM starql_run(:'program');

\echo 'The bid at 10:02 finds the clock still in the window. By 10:07 it has left, and enters again.'
