-- Moves the readings of generate.sql to the table sample, from which a writer copies them back,
-- over and over. A minute of theirs is a step of the sample, and lasts :period microseconds.

CREATE TABLE sample AS
SELECT step, step * :period * interval '1 microsecond' AS elapsed, obs, sensor, value
FROM (SELECT ((obs - 1) / :sensors)::integer AS step, * FROM stream) AS s
ORDER BY obs;
CREATE INDEX ON sample (step);
VACUUM (FREEZE, ANALYZE) sample;

-- Checking the foreign key would take most of the writer's time. Both indexes stay.
ALTER TABLE stream DROP CONSTRAINT stream_sensor_fkey;
TRUNCATE stream;
