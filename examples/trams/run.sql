-- Where can passengers change trams? Run it with psql from this directory.

\pset footer off
SET TimeZone = 'UTC';

CREATE TABLE trams (tram text, line text, built integer);
INSERT INTO trams VALUES ('a1', 'l1', 2019), ('a2', 'l2', 1978);
CREATE VIEW old_trams AS SELECT tram FROM trams WHERE built < 1990;

CREATE TABLE timetable (line text, origin text, destination text, minutes integer);
INSERT INTO timetable VALUES ('l1', 'p1', 'p3', 8), ('l2', 'p2', 'p3', 3);

CREATE TABLE sightings (ts timestamptz, tram text, stop text);
INSERT INTO sightings VALUES ('2024-03-01 08:36:20', 'a1', 'p1'), ('2024-03-01 08:40:05', 'a2', 'p2');

CREATE TABLE jams (ts timestamptz, stop text);
INSERT INTO jams VALUES ('2024-03-01 08:42:30', 'p2');

CREATE EXTENSION starql;
SELECT starql_create_stream('sightings'), starql_create_stream('jams') \gset

\echo
\echo 'Two trams head for the stop p3. A LARS program predicts their arrivals, and finds connections:'
\echo
\set program `cat connections.lars`
\echo :program
\echo
SELECT starql_register(:'program', 'connections') \gset

\set ECHO queries
SELECT time, predicate, args, to_timestamp(at * 60) AS holds_at
FROM connections_run('2024-03-01 08:39', '2024-03-01 08:43') ORDER BY 1, 2, 3;
\set ECHO none

\echo 'Once a2 is seen at 08:40, its passengers can count on a1. The jam at 08:42 withdraws both the'
\echo 'arrival of a2 and the connection.'
