// `track_changes`: a trigger notes the times of the rows that a transaction changes, and at commit
// they are logged for each query that may have passed them. Its next cycle takes them out again.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "mapping/stream.hpp"
#include "pg/spi.hpp"

namespace starql::pg {

/// Create and drop a stream's trigger, with the caller's rights.
void startTracking(const Spi& spi, const std::string& stream, const sql::RelationName& table);
void stopTracking(const Spi& spi, const std::string& stream);

/// Throws if the stream should have its trigger and has none, as when its table was made anew.
void checkTracking(const mapping::Stream& stream);

/// Logs the changes of the current transaction so far, which its commit would do otherwise.
void logOwnChanges();

std::set<std::string> queriesWithChanges(const std::string& stream);

struct Change {
    std::string stream;  ///< If empty, the times are those of results that are still to repair.
    TimeRange times;
    std::int64_t rows = 0;
};

/// Removes a query's changes from the log, and returns those that begin before `watermark`, in time
/// order. Those within one `gap` on a grid come as one.
std::vector<Change> takeChanges(const std::string& query, Instant watermark, Duration gap);

void logSpoiltResults(const std::string& query, std::span<const TimeRange> results);

}  // namespace starql::pg
