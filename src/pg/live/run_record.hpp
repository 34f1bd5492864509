// What the private tables say about the live run of a registered query.
#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/time.hpp"
#include "pg/live/sighting.hpp"

namespace starql::pg {

/// Another transaction has changed a query's record, or is doing so. This one must roll back.
struct Superseded : std::exception {};

struct RunRecord {
    std::string name;
    std::string owner;
    std::string schema;  ///< Of the result table.
    std::int64_t revision = 0;
    bool started = false;
    std::optional<std::int64_t> ticket;  ///< The permit to run, which a dump leaves out.

    std::optional<Duration> pollInterval;
    std::optional<Duration> retention;
    std::string channel;  ///< Empty for none.

    std::optional<Instant> began;       ///< The time of the first result that the run owes.
    std::optional<Instant> checkpoint;  ///< All results before it are written.
    std::optional<Instant> watermark;   ///< A row that comes with an earlier time is late.
    std::vector<Instant> origins;  ///< If it began by the data: where that had each query begin.
    Instant countedUntil = beginningOfTime;
    std::int64_t rowsIn = 0;
    std::int64_t rowsOut = 0;
    std::int64_t lateRows = 0;

    std::vector<std::string> streams;
    std::vector<std::string> upstream;          ///< The queries that it reads, directly or not.
    std::map<std::string, Sighting> sightings;  ///< By stream, as of the last `starql_step`.
};

/// Those that are started, with a permit or without.
std::vector<RunRecord> startedRuns();

enum class IfLocked : bool { Wait, Skip };

/// Locks the record until the transaction ends. None if there is no such query, or it is skipped.
std::optional<RunRecord> lockRun(const std::string& name, IfLocked ifLocked);

/// Writes a locked record, and gives it a new revision.
void saveRun(RunRecord& record);

/// Gives a locked record a ticket if it has none, or takes it away.
void permitRun(const std::string& name, bool permitted);

void createRun(const std::string& name);
void dropRun(const std::string& name);

/// Only a query's latest errors are kept.
void logError(const std::string& name, const Diagnostic& error);

}  // namespace starql::pg
