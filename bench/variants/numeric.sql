-- The values are exact decimals.
ALTER TABLE stream ALTER value TYPE numeric(12, 2);
