#include "pg/live/change_log.hpp"

#include <cmath>
#include <map>

#include <fmt/format.h>

#include "pg/arguments.hpp"
#include "pg/live/clock.hpp"
#include "pg/model/catalog.hpp"
#include "pg/roles.hpp"
#include "pg/scope.hpp"
#include "sql/print.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/xact.h"
#include "catalog/pg_type_d.h"
#include "commands/trigger.h"
#include "executor/spi.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/timestamp.h"
}

namespace starql::pg {
namespace {

/// Beyond this many, a transaction's times are merged with their neighbours.
constexpr std::size_t maxStretches = 1024;

constexpr std::string_view triggersOfStream = R"(pg_trigger
    WHERE tgfoid = 'starql.note_change'::regproc AND tgparentid = 0
      AND tgargs = convert_to($1, getdatabaseencoding()) || '\x00'::bytea)";

/// The times of changed rows, by the first time of each stretch.
class Stretches {
public:
    struct Stretch {
        Instant last;
        std::int64_t rows = 0;
    };

    void add(Instant first, Stretch stretch) {
        auto at = byFirst_.upper_bound(first);
        if (at == byFirst_.begin() || (--at)->second.last < first) {
            byFirst_.emplace(first, stretch);
        } else {
            absorb(at->second, stretch);
        }
        if (byFirst_.size() > maxStretches) {
            for (at = byFirst_.begin(); at != byFirst_.end() && std::next(at) != byFirst_.end();) {
                absorb(at->second, std::next(at)->second);
                at = byFirst_.erase(std::next(at));
            }
        }
    }

    [[nodiscard]] const std::map<Instant, Stretch>& byFirst() const { return byFirst_; }

private:
    static void absorb(Stretch& stretch, const Stretch& other) {
        stretch = {std::max(stretch.last, other.last), stretch.rows + other.rows};
    }

    std::map<Instant, Stretch> byFirst_;
};

/// How to read the time of a row of one table, which may be a partition.
struct TimeReader {
    mapping::Stream stream;
    int column = 0;
    Oid type = InvalidOid;

    /// None for a row that no window can hold.
    [[nodiscard]] std::optional<Instant> timeOf(TupleTableSlot* row) const {
        bool isNull = true;
        const Datum datum =
            row == nullptr ? 0 : server([&] { return slot_getattr(row, column, &isNull); });
        const long double time = isNull ? NAN : microsecondsOf(datum);
        if (!(time > beginningOfTime && time < endOfTime)) {
            return std::nullopt;
        }
        const bool local = (type == TIMESTAMPOID || type == DATEOID) && stream.timeZone != "UTC";
        return local ? fromLocalTime(std::llrint(time), stream.timeZone) : std::llrint(time);
    }

    [[nodiscard]] long double microsecondsOf(Datum datum) const {
        const auto units = [&](auto count) {
            return static_cast<long double>(count) * stream.timeUnit;
        };
        switch (type) {
        case TIMESTAMPTZOID:
        case TIMESTAMPOID: return toInstant(DatumGetTimestamp(datum));
        case DATEOID:
            return static_cast<long double>(DatumGetDateADT(datum)) * oneDay + serverEpoch;
        case INT2OID: return units(DatumGetInt16(datum));
        case INT4OID: return units(DatumGetInt32(datum));
        case INT8OID: return units(DatumGetInt64(datum));
        case FLOAT4OID: return units(DatumGetFloat4(datum));
        case FLOAT8OID: return units(DatumGetFloat8(datum));
        case NUMERICOID:
            return units(DatumGetFloat8(
                server([&] { return DirectFunctionCall1(numeric_float8_no_overflow, datum); })));
        default: return NAN;
        }
    }
};

/// What the current transaction has changed.
class Notes {
public:
    void note(const TriggerData& event) {
        const auto [known, fresh] = readers_.try_emplace(event.tg_trigger->tgoid);
        if (fresh) {
            known->second = readerFor(event);
        }
        if (const std::optional<TimeReader>& reader = known->second) {
            const bool updated = TRIGGER_FIRED_BY_UPDATE(event.tg_event);
            add(reader->stream, reader->timeOf(event.tg_trigslot),
                reader->timeOf(updated ? event.tg_newslot : nullptr));
        }
    }

    /// Only the current subtransaction's, so that its rollback loses no others.
    void log() {
        takeOf(GetCurrentSubTransactionId(), [](const std::string& stream, const Stretches& times) {
            if (isInstalled()) {
                write(stream, times);
            }
        });
    }

    /// What a subtransaction has changed counts for its parent, or not at all.
    void endSubtransaction(SubTransactionId own, std::optional<SubTransactionId> parent) {
        takeOf(own, [&](const std::string& stream, const Stretches& times) {
            for (const auto& [first, stretch] : times.byFirst()) {
                if (parent) {
                    changed_[{*parent, stream}].add(first, stretch);
                }
            }
        });
        if (!parent) {
            readers_.clear();
        }
    }

    void clear() {
        readers_.clear();
        changed_.clear();
    }

private:
    /// The innermost subtransaction has the greatest id.
    template <typename Body>
    void takeOf(SubTransactionId innermost, Body body) {
        while (!changed_.empty() && changed_.rbegin()->first.first == innermost) {
            const auto node = changed_.extract(std::prev(changed_.end()));
            body(node.key().second, node.mapped());
        }
    }

    /// None if the table or its column is no longer the stream's: that must not stop a writer.
    static std::optional<TimeReader> readerFor(const TriggerData& event) {
        const auto rows = runPrivately(
            R"(
            SELECT s.name, time_column, time_zone, (extract(epoch FROM time_unit) * 1000000)::bigint
            FROM starql.stored_streams s
            JOIN starql.relations r ON r.schema = s.relation_schema AND r.name = s.relation_name
            WHERE s.name = $1 AND track_changes AND (
                r.relation = $2::oid OR r.relation IN (SELECT pg_partition_ancestors($2::oid))))",
            {fromServer(event.tg_trigger->tgnargs == 1 ? event.tg_trigger->tgargs[0] : ""),
             integerField(RelationGetRelid(event.tg_relation))},
            Sight::Latest);
        TupleDesc columns = event.tg_relation->rd_att;
        const int column =
            rows.empty() ? 0 : SPI_fnumber(columns, toServer(rows[0].text(1)).c_str());
        if (column <= 0) {
            return std::nullopt;
        }
        return TimeReader{
            {.name = rows[0].text(0), .timeZone = rows[0].text(2), .timeUnit = rows[0].integer(3)},
            column,
            server([&] { return getBaseType(SPI_gettypeid(columns, column)); })};
    }

    /// A row that moves counts once, at its earlier time.
    void add(const mapping::Stream& stream, std::optional<Instant> one,
             std::optional<Instant> other) {
        if (!one && !other) {
            return;
        }
        const Instant earlier = std::min(one.value_or(endOfTime), other.value_or(endOfTime));
        const Instant later = std::max(one.value_or(earlier), other.value_or(earlier));
        Stretches& times = changed_[{GetCurrentSubTransactionId(), stream.name}];
        times.add(earlier, {earlier, 1});
        if (later != earlier) {
            times.add(later, {later, 0});
        }
    }

    // A watermark that is proposed from now on waits for this transaction, and none so far has been
    // later than the clock less the lateness, unless `starql_step` was told so. So a writer that is
    // on time logs nothing. A run that is locked and has no streams yet may be in its first cycle.
    static void write(const std::string& stream, const Stretches& times) {
        std::vector<Instant> firsts;
        std::vector<Instant> lasts;
        std::vector<std::int64_t> counts;
        for (const auto& [first, stretch] : times.byFirst()) {
            firsts.push_back(first);
            lasts.push_back(stretch.last);
            counts.push_back(stretch.rows);
        }
        runPrivately(R"(
            INSERT INTO starql.stored_changes
            SELECT r.name, s.name, $2::bigint[], $3::bigint[], $4::bigint[]
            FROM starql.stored_runs r, starql.stored_streams s
            WHERE s.name = $1 AND ($1 = ANY (r.streams) OR r.streams = '{}' AND r.xmax <> '0')
              AND $5::bigint < greatest(r.watermark, $6::bigint - extract(epoch FROM s.lateness) * 1000000))",
                     {stream, arrayField(firsts), arrayField(lasts), arrayField(counts),
                      integerField(firsts.front()), integerField(streamClock())},
                     Sight::Latest);
    }

    std::map<Oid, std::optional<TimeReader>> readers_;                       ///< By trigger.
    std::map<std::pair<SubTransactionId, std::string>, Stretches> changed_;  ///< And by stream.
};

Notes notes;

void atTransactionEnd(XactEvent event, void* /*argument*/) {
    if (event == XACT_EVENT_PRE_COMMIT || event == XACT_EVENT_PRE_PREPARE) {
        entry([] { notes.log(); });
    } else {
        notes.clear();
    }
}

void atSubtransactionEnd(SubXactEvent event, SubTransactionId own, SubTransactionId parent,
                         void* /*argument*/) {
    if (event == SUBXACT_EVENT_PRE_COMMIT_SUB) {
        entry([=] { notes.endSubtransaction(own, parent); });
    } else if (event == SUBXACT_EVENT_ABORT_SUB) {
        notes.endSubtransaction(own, std::nullopt);
    }
}

void followTransactions() {
    static bool following = false;
    if (!std::exchange(following, true)) {
        server([] {
            RegisterXactCallback(atTransactionEnd, nullptr);
            RegisterSubXactCallback(atSubtransactionEnd, nullptr);
        });
    }
}

}  // namespace

STARQL_FUNCTION(starql_note_change) {
    FunctionCallInfo call = arguments.call();
    const auto* event = reinterpret_cast<const TriggerData*>(call->context);
    if (!CALLED_AS_TRIGGER(call) || !TRIGGER_FIRED_FOR_ROW(event->tg_event) ||
        !TRIGGER_FIRED_AFTER(event->tg_event)) {
        throw Error(ErrorCode::InvalidValue, "starql.note_change must be an AFTER ROW trigger");
    }
    followTransactions();
    notes.note(*event);
    return PointerGetDatum(nullptr);
}

// A row trigger, because the server copies those to all partitions, present and future.
void startTracking(const Spi& spi, const std::string& stream, const sql::RelationName& table) {
    spi.execute(fmt::format(
        R"(
        CREATE TRIGGER {0} AFTER INSERT OR UPDATE OR DELETE ON {1}
            FOR EACH ROW EXECUTE FUNCTION starql.note_change({2});
        ALTER TRIGGER {0} ON {1} DEPENDS ON EXTENSION starql;
        ALTER TABLE {1} ENABLE ALWAYS TRIGGER {0})",
        spi.execute("SELECT 'starql_changes_' || left(md5($1), 8)", {stream}).at(0).text(0),
        sql::quoteRelation(table), quoteLiteral(stream)));
}

void stopTracking(const Spi& spi, const std::string& stream) {
    for (const Row& row : spi.execute(fmt::format(R"(
             SELECT format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass) FROM {}
             AND pg_has_role((SELECT relowner FROM pg_class WHERE oid = tgrelid), 'USAGE'))",
                                                  triggersOfStream),
                                      {stream})) {
        spi.execute(row.text(0));
    }
}

void checkTracking(const mapping::Stream& stream) {
    const Spi spi;
    if (stream.trackChanges &&
        spi.read(fmt::format("SELECT FROM {} AND tgrelid = $2::regclass", triggersOfStream),
                 {stream.name, sql::quoteRelation(stream.relation)})
            .empty()) {
        throw Error(ErrorCode::UndefinedObject,
                    "the trigger that tracks the changes of stream \"{}\" does not exist",
                    stream.name)
            .hint(
                "Call starql_create_stream again, and starql_refresh if rows have changed "
                "meanwhile.");
    }
}

void logOwnChanges() {
    notes.log();
}

std::set<std::string> queriesWithChanges(const std::string& stream) {
    std::set<std::string> queries;
    for (const Row& row : runPrivately(R"(
             SELECT name FROM starql.run_permits p WHERE EXISTS (
                 SELECT FROM starql.stored_changes c WHERE c.name = p.name AND c.stream = $1))",
                                       {stream})) {
        queries.insert(row.text(0));
    }
    return queries;
}

std::vector<Change> takeChanges(const std::string& query, Instant watermark, Duration gap) {
    std::vector<Change> changes;
    for (const Row& row : runPrivately(R"(
             WITH taken AS (DELETE FROM starql.stored_changes WHERE name = $1 RETURNING *)
             SELECT stream, min(first), max(last), sum(count)
             FROM taken, unnest(firsts, lasts, counts) AS stretch (first, last, count)
             WHERE first < $2::bigint OR stream = ''
             GROUP BY stream, first / $3::bigint ORDER BY 2)",
                                       {query, integerField(watermark), integerField(gap)})) {
        changes.push_back({row.text(0), {row.integer(1), row.integer(2)}, row.integer(3)});
    }
    return changes;
}

void logSpoiltResults(const std::string& query, std::span<const TimeRange> results) {
    std::vector<Instant> firsts;
    std::vector<Instant> lasts;
    for (const TimeRange times : results) {
        firsts.push_back(times.first);
        lasts.push_back(times.last);
    }
    if (!results.empty()) {
        runPrivately(
            "INSERT INTO starql.stored_changes VALUES ($1, '', $2::bigint[], $3::bigint[], "
            "$4::bigint[])",
            {query, arrayField(firsts), arrayField(lasts),
             arrayField(std::vector<std::int64_t>(results.size()))});
    }
}

}  // namespace starql::pg
