-- A small plant, as its operators might keep it. These tables know nothing of starql.

CREATE TABLE sensors (
    tag     text PRIMARY KEY,
    kind    text NOT NULL,
    machine text NOT NULL
);

CREATE TABLE readings (
    ts     timestamptz,
    sensor text REFERENCES sensors,
    value  double precision NOT NULL,
    PRIMARY KEY (ts, sensor)
);

INSERT INTO sensors VALUES
    ('TC1', 'thermocouple', 'boiler'),
    ('TC2', 'thermocouple', 'turbine'),
    ('RT3', 'pt100',        'pump'),
    ('RT4', 'pt100',        'condenser'),
    ('PG5', 'manometer',    'boiler');

-- One reading a minute for an hour.
INSERT INTO readings
SELECT timestamptz '2024-03-01 08:00+00' + m * interval '1 minute', sensor, value
FROM generate_series(0, 60) AS m,
     LATERAL (VALUES
         ('TC1', 180 + 1.5 * least(m, 30)),         -- heats for half an hour, then holds
         ('TC2', 410 + m - 3 * (m = 15)::integer),  -- climbs, but dips at 08:15
         ('RT3', 55 + 0.5 * abs(m - 40)),           -- cools, then warms from 08:40
         ('RT4', 30 + m % 3),                       -- wobbles
         ('PG5', 12 + 0.25 * m)                     -- climbs, but is a pressure
     ) AS reading (sensor, value);
