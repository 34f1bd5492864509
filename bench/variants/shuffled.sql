-- The readings lie in no order, so the time index is of no use for long ranges.
CREATE INDEX shuffle ON stream (hashint8(obs));
CLUSTER stream USING shuffle;
DROP INDEX shuffle;
