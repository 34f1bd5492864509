-- The readings lie in time order, but no index says so.
DROP INDEX stream_timestamp_idx;
