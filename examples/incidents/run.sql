-- An ETALIS sequence, as a LARS program. Run it with psql from this directory.

\pset footer off
SET TimeZone = 'UTC';

CREATE TABLE alarms (ts timestamptz, machine text, kind text);
INSERT INTO alarms
SELECT generate_series(date '2024-03-01' + first, date '2024-03-01' + last, '1 minute'), machine, kind
FROM (VALUES ('press', 'heat', time '09:02', time '09:03'), ('press', 'vibration', '09:06', '09:08'),
             ('lathe', 'heat', '09:00', '09:05'), ('lathe', 'vibration', '09:04', '09:07'))
     AS spells (machine, kind, first, last);
CREATE VIEW overheating AS SELECT ts, machine FROM alarms WHERE kind = 'heat';
CREATE VIEW vibration AS SELECT ts, machine FROM alarms WHERE kind = 'vibration';

CREATE EXTENSION starql;
SELECT starql_create_stream('overheating'), starql_create_stream('vibration') \gset

\echo
\echo 'A machine repeats an alarm every minute for as long as its cause lasts.'
\echo
SELECT machine, kind, min(ts), max(ts) FROM alarms GROUP BY 1, 2 ORDER BY 1, 2;

\echo 'In ETALIS, heat followed by vibration is'
\echo
\echo '    incident(M) <- hot(M) SEQ shaking(M).'
\echo
\echo 'and in LARS:'
\echo
\set program `cat incidents.lars`
\echo :program
\echo
SELECT starql_register(:'program', 'incidents') \gset

SELECT args ->> 0 AS machine, to_timestamp(60 * (args -> 1)::bigint) AS began,
       to_timestamp(60 * (args -> 2)::bigint) AS ended
FROM incidents_run(since => '2024-03-01 09:08');

\echo 'The lathe began to shake while it was still hot, which is no sequence.'
