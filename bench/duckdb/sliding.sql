-- sql/sliding_max.sql and sql/sliding_avg.sql for DuckDB, with the names in braces filled in.
-- Times are timestamps in UTC.
WITH grid AS (
    SELECT s.id AS sensor, p.pulse, r.value
    FROM (SELECT unnest(generate_series(min("timestamp"), max("timestamp"), interval 1 minute)) AS pulse
          FROM stream) AS p
    CROSS JOIN sensor AS s
    LEFT JOIN stream AS r ON r.sensor = s.id AND r."timestamp" = p.pulse
)
SELECT pulse, name, value
FROM (SELECT sensor, pulse,
             {aggregate}(value) OVER (PARTITION BY sensor ORDER BY pulse ROWS {minutes} PRECEDING) AS value
      FROM grid) AS framed
JOIN sensor AS s ON s.id = framed.sensor
WHERE value IS NOT NULL
