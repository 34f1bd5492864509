-- Sliding maximum per sensor over the last :minutes minutes, one pulse a minute.
-- PostgreSQL recomputes max() for every frame, so the cost grows with the range.
--
-- Returns (pulse, name, value).  Windows are [pulse - range, pulse]; a sensor
-- with no reading in the window is left out.  Assumes that timestamps are whole
-- minutes and that a sensor has at most one reading per timestamp.

\if :{?minutes} \else \set minutes 20 \endif

-- Result
WITH grid AS (
    -- One row per sensor and pulse; value is NULL where a reading is missing.
    SELECT sensor, "timestamp" AS pulse, value FROM stream
    UNION ALL
    SELECT s.id, p.pulse, NULL
    FROM generate_series((SELECT min("timestamp") FROM stream),
                         (SELECT max("timestamp") FROM stream),
                         interval '1 minute') AS p (pulse)
    LEFT JOIN (SELECT "timestamp" AS pulse, array_agg(sensor) AS present
               FROM stream GROUP BY 1) AS r USING (pulse)
    JOIN sensor AS s ON s.id <> ALL (coalesce(r.present, '{}'))
), windowed AS (
    SELECT sensor, pulse,
           max(value) OVER (PARTITION BY sensor ORDER BY pulse ROWS :minutes PRECEDING) AS value
    FROM grid
)
SELECT w.pulse, s.name, w.value
FROM windowed AS w
JOIN sensor AS s ON s.id = w.sensor
WHERE w.value IS NOT NULL;
