-- sql/monotonic_c_expert.sql for DuckDB. Times are timestamps in UTC.
WITH step AS (
    SELECT sensor, "timestamp" AS t, value,
           lag("timestamp") OVER w AS prev_t,
           lag(value) OVER w AS prev_value
    FROM (SELECT sensor, "timestamp", value FROM stream
          UNION ALL     -- a sentinel that closes each sensor's last island
          SELECT id, timestamp 'infinity', NULL FROM sensor) AS r
    WINDOW w AS (PARTITION BY sensor ORDER BY "timestamp")
), island AS (
    -- Keep only first readings; the next one kept tells where the island ends.
    SELECT sensor,
           greatest(t, prev_t + interval '20 minutes' + interval '1 minute') AS first_pulse,
           least(lead(prev_t) OVER w + interval '20 minutes',
                 lead(t) OVER w - interval '1 minute',
                 (SELECT max("timestamp") FROM stream)) AS last_pulse
    FROM step
    WHERE value < prev_value OR prev_t IS NULL OR t > prev_t + interval '20 minutes'
    WINDOW w AS (PARTITION BY sensor ORDER BY t)
)
SELECT unnest(generate_series(i.first_pulse, i.last_pulse, interval '1 minute')) AS pulse, s.name
FROM island AS i
JOIN sensor AS s ON s.id = i.sensor
WHERE i.first_pulse <= i.last_pulse
