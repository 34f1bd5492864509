-- LARS programs as live queries, cycle by cycle.
CREATE EXTENSION starql;
SET timezone = 'UTC';
SET datestyle = 'ISO';
SET starql.fixed_clock = '1970-01-02T00:00:00Z';
\pset null '-'

CREATE FUNCTION t(seconds float8) RETURNS timestamptz RETURN to_timestamp(seconds);
CREATE TABLE pings (ts timestamptz, host text);
CREATE INDEX ON pings (ts);
CREATE TABLE hosts (host text);
INSERT INTO hosts VALUES ('a');
SELECT starql_create_stream('pings', lateness => '0s', track_changes => true);
CREATE PROCEDURE ping(host text, VARIADIC seconds float8[])
BEGIN ATOMIC INSERT INTO pings SELECT t(second), host FROM unnest(seconds) AS second; END;

\set data '#stream ping/1 = pings(host). #background host/1 = hosts(host). #tick 10 s. '
\set rules 'up(H) :- host(H), [2] box ping(H). young :- not @(now-6) true. soon(H) :- [+1] diamond ping(H), host(H).'
SELECT starql_register(:'data' || :'rules', 'watch');

CREATE VIEW results AS
SELECT extract(epoch FROM time)::integer AS second, string_agg(predicate || args::text, ' ' ORDER BY predicate, args) AS atoms
FROM watch GROUP BY time ORDER BY time;
CREATE VIEW status AS SELECT name, watermark, late_rows FROM starql.query_status ORDER BY 1;
-- The rows in which the results differ from those of a stored run that hides the future.
CREATE FUNCTION faults(name text, OUT compared bigint, OUT faults bigint) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format($sql$
        WITH run AS (SELECT run.* FROM starql.queries JOIN starql.query_status USING (name),
                         starql_run_as(NULL::%1$I, '#visible past. #lookahead 9. ' || query, until => watermark) AS run
                     WHERE name = %1$L)
        SELECT (SELECT count(*) FROM run), count(*)
        FROM ((TABLE run EXCEPT ALL TABLE %1$I) UNION ALL (TABLE %1$I EXCEPT ALL TABLE run)) AS rows$sql$, name)
    INTO compared, faults;
END $$;

-- The timeline begins with the first row.
SELECT starql_step('watch', t(50));
CALL ping('a', 103, 110, 125);
SELECT starql_step('watch', t(100));

-- A step to the beginning of a point leaves that point open, and one into it closes it.
SELECT starql_step('watch', t(130));
TABLE status;
CALL ping('a', 130);
SELECT starql_step('watch', t(130.5));
TABLE results;
TABLE status;

-- A polled point is out once the watermark has left it.
CALL ping('a', 149.999999);
SELECT starql_step('watch');
CALL ping('a', 170);
SELECT starql_step('watch');
TABLE status;
SELECT * FROM faults('watch');

-- A late row repairs the points whose windows hold it, and an older one all that know the start.
CALL ping('a', 155);
SELECT starql_step('watch', t(170));
SELECT * FROM faults('watch');
CALL ping('b', 75);
SELECT starql_step('watch', t(170));
TABLE results;
SELECT * FROM faults('watch');
DELETE FROM pings WHERE ts < t(120);
SELECT starql_step('watch', t(200));
SELECT * FROM faults('watch');
TABLE status;

-- Results that are out keep the background that they saw, until they are refreshed.
INSERT INTO hosts VALUES ('b');
CALL ping('b', 195, 205);
SELECT starql_step('watch', t(210));
SELECT * FROM results WHERE second >= 170;
TRUNCATE watch;
SELECT starql_refresh('watch', t(0), t(210));
SELECT * FROM faults('watch');

-- Without rows there is no timeline, until one comes.
DELETE FROM pings;
SELECT starql_step('watch', t(220));
TABLE results;
CALL ping('a', 195);
SELECT starql_step('watch', t(220));
TABLE results;

-- `since` picks the results, and leaves the timeline as it is.
CALL ping('a', 225, 231, 242);
SELECT starql_register(:'data' || :'rules', 'resumed');
BEGIN;
SELECT starql_start('resumed', t(240)), starql_stop('resumed');
COMMIT;
SELECT starql_step('resumed', t(270));
CALL ping('a', 185);
SELECT starql_step('resumed', t(270));
SELECT * FROM resumed ORDER BY time, predicate;

-- A program can read the triples of another query.
SELECT starql_add_mapping('pings', '<urn:{host}> a <urn:Alive> .', 'SELECT host FROM pings'),
       starql_register($$ CREATE STREAM heard AS CONSTRUCT GRAPH NOW { ?h a <urn:Heard> }
           FROM STREAM pings [NOW - 4s, NOW] -> 4s HAVING EXISTS i IN seq ( GRAPH i { ?h a <urn:Alive> } ) $$),
       starql_register('#stream heard/1 = <urn:Heard> in heard. #tick 10 s. p(T) :- [1] @T heard(_).', 'reader');
CALL ping('a', 300);
SELECT starql_step('reader', t(230)), starql_step('reader', t(260));
SELECT * FROM faults('reader');

-- Heads reach as far ahead as #lookahead, and #timeline ends a query.
SELECT starql_register(:'data' || '#lookahead 2. @(now+2) near :- ping(a). @(now+3) far :- ping(a).', 'ahead'),
       starql_register(:'data' || '#timeline 22..24. latest(T) :- [#1] @T ping(_). last :- not @(now+1) true.', 'bounded');
SELECT starql_step('ahead', t(230)), starql_step('bounded', t(1000));
SELECT * FROM ahead UNION ALL SELECT * FROM bounded ORDER BY predicate, time;
