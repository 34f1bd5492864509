-- A reading names its sensor by a text.
ALTER TABLE stream DROP CONSTRAINT stream_sensor_fkey;
ALTER TABLE sensor ALTER id TYPE text USING 'sensor-' || id;
ALTER TABLE stream ALTER sensor TYPE text USING 'sensor-' || sensor;
ALTER TABLE stream ADD FOREIGN KEY (sensor) REFERENCES sensor;
