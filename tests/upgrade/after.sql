-- The live queries go on from their checkpoints, and still notice a late row.
SELECT starql_resume_all();
BEGIN;
UPDATE readings SET value = 0 WHERE sensor = 'TC1' AND ts = '2024-03-01 08:25Z';
INSERT INTO readings SELECT ts + interval '61 minutes', sensor, value FROM readings;
COMMIT;
CALL await_results('2024-03-01 10:00Z');

DO $$
BEGIN
    ASSERT starql_version() = (SELECT extversion FROM pg_extension WHERE extname = 'starql');
    ASSERT (SELECT max(time) FROM rising) > '2024-03-01 09:10Z';
    ASSERT array(SELECT r::text FROM rising r WHERE time < '2024-03-01 10:00Z' ORDER BY 1)
         = array(SELECT r::text FROM rising_run(until => '2024-03-01 10:00Z') r ORDER BY 1);
    ASSERT array(SELECT r::text FROM hot r WHERE time < '2024-03-01 10:00Z' ORDER BY 1)
         = array(SELECT r::text FROM hot_run(until => '2024-03-01 10:00Z') r ORDER BY 1);
END $$;
