// The SQL functions of live queries.
#include <algorithm>

#include "base/characters.hpp"
#include "pg/explain.hpp"
#include "pg/live/board.hpp"
#include "pg/live/change_log.hpp"
#include "pg/live/clock.hpp"
#include "pg/live/launcher.hpp"
#include "pg/live/live_query.hpp"
#include "pg/live/stream_watch.hpp"
#include "pg/model/catalog.hpp"
#include "pg/model/model_change.hpp"
#include "pg/model/result_table.hpp"
#include "pg/roles.hpp"

#include "pg/versions.hpp"

extern "C" {
#include "access/xact.h"
#include "miscadmin.h"
#include "utils/timestamp.h"
}

namespace starql::pg {
namespace {

constexpr Duration minPollInterval = oneSecond / 1000;

/// The query that the first argument names. Only its owner gets to wait for its lock.
RunRecord lockOwnRun(const Arguments& arguments) {
    const std::string name = foldCase(arguments.text(0));
    for (const Row& row :
         runPrivately("SELECT owner FROM starql.stored_queries WHERE name = $1", {name})) {
        checkOwner(name, row.text(0));
        if (std::optional<RunRecord> record = lockRun(name, IfLocked::Wait)) {
            checkOwner(name, record->owner);
            return std::move(*record);
        }
    }
    throw Error(ErrorCode::UndefinedObject, "registered query \"{}\" does not exist", name)
        .hint("starql.queries lists those that do.");
}

void checkStartable(const LiveQuery& query) {
    const auto temporary = [](const mapping::Stream& stream) {
        return stream.relation.schema == "pg_temp";
    };
    if (query.compiled().relations.includeTemporary() ||
        std::ranges::any_of(query.compiled().streams, temporary)) {
        throw Error(ErrorCode::Unsupported, "query \"{}\" reads a temporary table",
                    query.record().name)
            .hint("No worker can see it. Use starql_step instead.");
    }
    const OwnerScope owner(query.record().owner);
    const FreshSnapshot snapshot;
    const ResultSink writable(query.record(), query.compiled().prepared.columnNames());
    for (const std::string& note : missingIndexes(query.compiled().prepared)) {
        notify({.code = ErrorCode::InvalidValue, .message = note});
    }
    for (const std::string& mapping : query.compiled().retimed) {
        warn(Diagnostic{
            .code = ErrorCode::InvalidValue,
            .message = fmt::format(
                "mapping \"{}\" does not take its time from the stream's time column", mapping),
            .detail = "The watermark and track_changes go by that column.",
            .hint = "The stream's lateness must also cover how far a row's time can be ahead of "
                    "its facts'."});
    }
}

/// The watermark that one look at each stream gives.
Instant pollStreams(LiveQuery& query) {
    if (IsolationUsesXactSnapshot()) {
        throw Error(ErrorCode::InvalidValue, "starql_step needs \"until\" at this isolation level")
            .detail("The transaction's snapshot may lack rows that are behind the watermark.");
    }
    RunRecord& record = query.record();
    const OwnerScope owner(record.owner, query.compiled().prepared.searchPath);
    Instant watermark = endOfTime;
    for (const mapping::Stream& stream : query.compiled().streams) {
        const auto known = record.sightings.find(stream.name);
        StreamWatch watch(
            stream, known != record.sightings.end() ? std::optional(known->second) : std::nullopt);
        watch.poll();
        record.sightings[stream.name] = watch.sighting();
        watermark = std::min(watermark, watch.watermark());
    }
    return watermark;
}

/// Zero stands for none.
void setDuration(std::optional<Duration>& duration, const Arguments& arguments, int position) {
    if (!arguments.isNull(position)) {
        const Duration length = arguments.duration(position);
        duration = length > 0 ? std::optional(length) : std::nullopt;
    }
}

void changeOwner(const RunRecord& record, Oid role) {
    const std::string owner = fromServer(server([&] { return GetUserNameFromId(role, false); }));
    if (!actsFor(owner) || !server([&] { return versions::mayBecome(role); })) {
        throw Error(ErrorCode::NoPrivilege, "must be member of role \"{}\"", owner);
    }
    const SettingsScope settings;
    const Spi spi;
    ResultTable(spi, {record.schema, record.name}, true).giveTo(owner);
    runPrivately("UPDATE starql.stored_queries SET owner = $2 WHERE name = $1",
                 {record.name, owner});
}

std::vector<Report> currentReports() {
    board::attach();
    return board::reportsOf(MyDatabaseId);
}

/// A worker that has nothing to write would not notice the run's new revision by itself.
void alertWorkerOf(const RunRecord& record) {
    if (record.ticket) {
        alertWorkersAtCommit();
    }
}

}  // namespace

STARQL_FUNCTION(starql_start) {
    const bool hasSince = !arguments.isNull(1);
    const Instant since = hasSince ? arguments.finiteInstant(1) : streamClock();
    LiveQuery query(lockOwnRun(arguments));
    RunRecord& record = query.record();
    if (hasSince && record.checkpoint) {
        notify({.code = ErrorCode::InvalidValue,
                .message = fmt::format("query \"{}\" goes on from its checkpoint, {}", record.name,
                                       instantText(*record.checkpoint)),
                .hint = "starql_refresh computes earlier results."});
    }
    if (!record.started || !record.ticket) {
        query.compile();
        checkStartable(query);
        if (!record.checkpoint) {
            const algebra::Timing& timing = query.timing();
            record.began = record.checkpoint =
                timing.start && !hasSince ? *timing.start + timing.stampOffset : since;
        }
        record.started = true;
        saveRun(record);
        permitRun(record.name, true);
    }
    alertWorkersAtCommit();
    PG_RETURN_VOID();
}

STARQL_FUNCTION(starql_stop) {
    RunRecord record = lockOwnRun(arguments);
    if (std::exchange(record.started, false)) {
        saveRun(record);
        permitRun(record.name, false);
        alertWorkersAtCommit();
    }
    PG_RETURN_VOID();
}

STARQL_FUNCTION(starql_step) {
    LiveQuery query(lockOwnRun(arguments));
    query.compile();
    logOwnChanges();
    LiveQuery::Limits limits;
    if (arguments.isNull(1)) {
        limits.frontier.watermark = pollStreams(query);
    } else {
        limits.until = arguments.finiteInstant(1);
        limits.frontier.watermark = engine::watermarkFor(query.plan(), limits.until);
    }
    Digests digests;
    const std::int64_t written = query.cycle(limits, digests).rowsWritten;
    alertWorkerOf(query.record());
    return Int64GetDatum(written);
}

STARQL_FUNCTION(starql_refresh) {
    const TimeRange times{toInstant(DatumGetTimestampTz(arguments.datum(1))),
                          toInstant(DatumGetTimestampTz(arguments.datum(2))) - 1};
    if (times.last + 1 < times.first) {
        throw arguments.invalid(2, "must not be before \"since\"");
    }
    LiveQuery query(lockOwnRun(arguments));
    query.compile();
    const std::int64_t written = times.empty() ? 0 : query.refresh(times);
    // The new revision has the worker rebuild its state, which may lack the same rows.
    saveRun(query.record());
    alertWorkerOf(query.record());
    return Int64GetDatum(written);
}

STARQL_FUNCTION(starql_alter_query) {
    enum Argument : std::uint8_t { PollInterval = 1, Retention, Channel, Owner };
    RunRecord record = lockOwnRun(arguments);
    setDuration(record.pollInterval, arguments, PollInterval);
    if (record.pollInterval.value_or(minPollInterval) < minPollInterval) {
        throw arguments.invalid(PollInterval, "must be 0, or at least 1 millisecond");
    }
    setDuration(record.retention, arguments, Retention);
    record.channel = arguments.optionalText(Channel).value_or(record.channel);
    if (toServer(record.channel).size() > maxIdentifierBytes) {
        throw arguments.invalid(
            Channel, fmt::format("must not be longer than {} bytes", maxIdentifierBytes));
    }
    if (!arguments.isNull(Owner)) {
        changeOwner(record, DatumGetObjectId(arguments.datum(Owner)));
    }
    saveRun(record);
    alertWorkerOf(record);
    PG_RETURN_VOID();
}

STARQL_FUNCTION(starql_resume_all) {
    const std::vector<Report> reports = currentReports();
    int count = 0;
    for (const RunRecord& record : startedRuns()) {
        const bool served =
            record.ticket && std::ranges::count(reports, record.name, &Report::name) > 0;
        if (served || !actsFor(record.owner)) {
            continue;
        }
        if (const auto current = lockRun(record.name, IfLocked::Wait);
            current && current->started) {
            permitRun(record.name, true);
            alertWorkersAtCommit();
            ++count;
        }
    }
    return Int32GetDatum(count);
}

STARQL_FUNCTION(starql_worker_reports) {
    ResultSet result(arguments);
    std::vector<Report> reports = currentReports();
    // Two workers report a query for a moment when it changes lanes.
    std::ranges::sort(reports, {}, &Report::name);
    reports.erase(std::ranges::unique(reports, {}, &Report::name).begin(), reports.end());
    for (const Report& report : reports) {
        result.add(
            {textDatum(report.name), Int32GetDatum(report.process), Int64GetDatum(report.revision),
             textDatum(report.state),
             report.watermark ? std::optional(Int64GetDatum(*report.watermark)) : std::nullopt,
             report.waitingFor.empty() ? std::nullopt : std::optional(textDatum(report.waitingFor)),
             Int64GetDatum(static_cast<std::int64_t>(report.stateBytes))});
    }
    return 0;
}

STARQL_FUNCTION(starql_clock) {
    return TimestampTzGetDatum(toTimestamp(streamClock()));
}

}  // namespace starql::pg
