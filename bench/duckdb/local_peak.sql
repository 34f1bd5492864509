-- sql/local_peak.sql for DuckDB. Times are timestamps in UTC.
WITH triple AS (
    SELECT sensor, "timestamp" AS t, value,
           lag("timestamp") OVER w AS prev_t, lag(value) OVER w AS prev_value,
           lead("timestamp") OVER w AS next_t, lead(value) OVER w AS next_value
    FROM stream
    WINDOW w AS (PARTITION BY sensor ORDER BY "timestamp")
), peak AS (
    -- A peak is visible from its right neighbour's arrival until its left
    -- neighbour expires.  Stopping at the next peak avoids duplicates.
    SELECT sensor, next_t AS first_pulse,
           least(prev_t + interval '5 minutes',
                 lead(next_t) OVER (PARTITION BY sensor ORDER BY t) - interval '1 minute',
                 (SELECT max("timestamp") FROM stream)) AS last_pulse
    FROM triple
    WHERE value > prev_value AND value > next_value
)
SELECT unnest(generate_series(p.first_pulse, p.last_pulse, interval '1 minute')) AS pulse, s.name
FROM peak AS p
JOIN sensor AS s ON s.id = p.sensor
