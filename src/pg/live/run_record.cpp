#include "pg/live/run_record.hpp"

#include <nlohmann/json.hpp>

#include "pg/roles.hpp"

namespace starql::pg {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Writer, backend, transaction, process)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate, time, fromClock, writers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sighting, newest, seenAt, watermark, candidates)

namespace {

constexpr int keptErrors = 100;

constexpr std::string_view selectRuns = R"(
    SELECT r.name, q.owner, q.result_schema, r.revision, r.started, p.ticket, r.poll_interval,
           r.retention, r.channel, r.began, r.checkpoint, r.watermark, r.counted_until, r.rows_in,
           r.rows_out, r.late_rows, to_jsonb(r.streams), to_jsonb(r.upstream), r.sightings,
           to_jsonb(r.origins)
    FROM starql.stored_runs r
    JOIN starql.stored_queries q USING (name)
    LEFT JOIN starql.run_permits p USING (name) )";

RunRecord recordOf(const Row& row) {
    return {.name = row.text(0),
            .owner = row.text(1),
            .schema = row.text(2),
            .revision = row.integer(3),
            .started = row.boolean(4),
            .ticket = row.optionalInteger(5),
            .pollInterval = row.optionalInteger(6),
            .retention = row.optionalInteger(7),
            .channel = row.text(8),
            .began = row.optionalInteger(9),
            .checkpoint = row.optionalInteger(10),
            .watermark = row.optionalInteger(11),
            .origins = nlohmann::json::parse(row.text(19)),
            .countedUntil = row.optionalInteger(12).value_or(beginningOfTime),
            .rowsIn = row.integer(13),
            .rowsOut = row.integer(14),
            .lateRows = row.integer(15),
            .streams = nlohmann::json::parse(row.text(16)),
            .upstream = nlohmann::json::parse(row.text(17)),
            .sightings = nlohmann::json::parse(row.text(18))};
}

}  // namespace

std::vector<RunRecord> startedRuns() {
    std::vector<RunRecord> records;
    for (const Row& row :
         runPrivately(fmt::format("{} WHERE r.started ORDER BY r.name", selectRuns))) {
        records.push_back(recordOf(row));
    }
    return records;
}

// A statement that waits for the lock would still show the other tables as they were before.
std::optional<RunRecord> lockRun(const std::string& name, IfLocked ifLocked) {
    const auto locked = runPrivately(
        fmt::format("SELECT FROM starql.stored_runs WHERE name = $1 FOR NO KEY UPDATE {}",
                    ifLocked == IfLocked::Skip ? "SKIP LOCKED" : ""),
        {name});
    const auto rows = runPrivately(fmt::format("{} WHERE r.name = $1", selectRuns), {name});
    return locked.empty() || rows.empty() ? std::nullopt : std::optional(recordOf(rows.front()));
}

void saveRun(RunRecord& record) {
    record.revision =
        runPrivately(
            R"(
        UPDATE starql.stored_runs
        SET revision = pg_current_xact_id()::text::bigint, started = $2::boolean,
            poll_interval = $3::bigint, retention = $4::bigint, channel = $5, began = $6::bigint,
            checkpoint = $7::bigint, watermark = $8::bigint, counted_until = $9::bigint,
            rows_in = $10::bigint, rows_out = $11::bigint, late_rows = $12::bigint,
            streams = $13::text[], upstream = $14::text[], sightings = $15::jsonb,
            origins = $16::bigint[]
        WHERE name = $1 RETURNING revision)",
            {record.name, booleanField(record.started), integerField(record.pollInterval),
             integerField(record.retention), record.channel, integerField(record.began),
             integerField(record.checkpoint), integerField(record.watermark),
             integerField(record.countedUntil), integerField(record.rowsIn),
             integerField(record.rowsOut), integerField(record.lateRows),
             arrayField(record.streams), arrayField(record.upstream),
             nlohmann::json(record.sightings).dump(), arrayField(record.origins)})
            .at(0)
            .integer(0);
}

// Tickets decide the lanes, so the least free one keeps those even. Two that are equal do no harm.
void permitRun(const std::string& name, bool permitted) {
    if (!permitted) {
        runPrivately("DELETE FROM starql.run_permits WHERE name = $1", {name});
        return;
    }
    runPrivately(R"(
        INSERT INTO starql.run_permits
        SELECT $1, min(ticket) FROM (
            SELECT generate_series(0, count(*)) FROM starql.run_permits
            EXCEPT SELECT ticket FROM starql.run_permits) AS free (ticket)
        ON CONFLICT DO NOTHING)",
                 {name});
}

void createRun(const std::string& name) {
    runPrivately(R"(
        INSERT INTO starql.stored_runs (name, channel)
        SELECT $1, $1 WHERE NOT EXISTS (SELECT FROM starql.stored_runs WHERE name = $1))",
                 {name});
}

void dropRun(const std::string& name) {
    for (const char* table : {"stored_runs", "run_permits", "stored_changes", "run_errors"}) {
        runPrivately(fmt::format("DELETE FROM starql.{} WHERE name = $1", table), {name});
    }
}

void logError(const std::string& name, const Diagnostic& error) {
    runPrivately(
        R"(
        WITH forgotten AS (
            DELETE FROM starql.run_errors WHERE name = $1 AND "time" <= (
                SELECT "time" FROM starql.run_errors WHERE name = $1
                ORDER BY "time" DESC OFFSET $6::integer LIMIT 1))
        INSERT INTO starql.run_errors
        SELECT name, clock_timestamp(), $2, $3, $4, $5 FROM starql.stored_runs WHERE name = $1)",
        {name, std::string(error.state()),
         error.context.empty() ? error.message
                               : fmt::format("{}: {}", error.context, error.message),
         nonEmptyField(error.detail), nonEmptyField(error.hint), integerField(keptErrors - 1)});
}

}  // namespace starql::pg
