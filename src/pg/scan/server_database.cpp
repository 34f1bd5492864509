// A cursor's rows go from the executor, or from a `DirectScan`, straight into the engine's batch:
// no tuple is copied.
#include "pg/scan/server_database.hpp"

#include <boost/container_hash/hash.hpp>

#include "engine/near_order.hpp"
#include "pg/convert.hpp"
#include "pg/guard.hpp"
#include "pg/scan/column_reader.hpp"

#include "pg/scan/access_path.hpp"
#include "pg/scan/direct_scan.hpp"
#include "pg/scan/portal.hpp"

extern "C" {
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"
}

namespace starql::pg {
namespace {

/// For each row of a batch. The rows that wait to be put in order take an eighth of the budget at
/// most.
constexpr std::size_t valuesInReach = 8;

std::size_t hashOf(const TupleTableSlot& slot) {
    std::size_t hash = 0;
    for (int i = 0; i < slot.tts_nvalid; ++i) {
        const auto* column = TupleDescAttr(slot.tts_tupleDescriptor, i);
        boost::hash_combine(
            hash, slot.tts_isnull[i]
                      ? 0
                      : datum_image_hash(slot.tts_values[i], column->attbyval, column->attlen));
    }
    return hash + 1;
}

class PortalCursor final : public engine::Cursor {
public:
    /// Adds the rows that it reads directly to `directRows`.
    PortalCursor(std::shared_ptr<Portal> portal, const algebra::Read& read, engine::TermPool& terms,
                 ProgressMeter progress, std::uint64_t& directRows)
        : portal_(std::move(portal)),
          timed_(!read.stream.empty()),
          mappings_(read.mappings),
          progress_(progress),
          directRows_(directRows) {
        TupleDesc columns = (*portal_)->tupDesc;
        for (int i = timed_ ? 1 : 0; i < columns->natts; ++i) {
            readers_.emplace_back(TupleDescAttr(columns, i)->atttypid,
                                  read.columns.at(readers_.size()), terms, mappings_);
        }
        scratch_ = server([&] {
            return AllocSetContextCreate((*portal_)->portalContext, "starql scan",
                                         ALLOCSET_SMALL_SIZES);
        });
    }

    Instant fetch(engine::Rows& rows, std::size_t limit) override {
        const std::size_t before = rows.size();
        const std::size_t full = before + limit;
        if (!std::exchange(started_, true) && DirectScan::suits(**portal_)) {
            if (fetchFromExecutor(rows, 1) == 0) {
                return endOfTime;
            }
            direct_.emplace(**portal_);
        }
        if (direct_) {
            fetchDirectly(*direct_, rows, full);
        } else {
            fetchFromExecutor(rows, limit);
        }
        MemoryContextReset(scratch_);
        progress_.addRowsRead(rows.size() - before);
        // More rows of the last time may follow.
        return rows.size() < full ? endOfTime : rows.tag(rows.size() - 1) - 1;
    }

private:
    std::size_t fetchFromExecutor(engine::Rows& rows, std::size_t limit) {
        return fetchInto(*portal_, limit, [&](const TupleTableSlot& slot) {
            MemoryContext executorContext = MemoryContextSwitchTo(scratch_);
            append(slot.tts_values, slot.tts_isnull, rows);
            MemoryContextSwitchTo(executorContext);
        });
    }

    void fetchDirectly(DirectScan& scan, engine::Rows& rows, std::size_t full) {
        MemoryContext callerContext = MemoryContextSwitchTo(scratch_);
        const std::size_t before = rows.size();
        while (rows.size() < full && !scan.exhausted()) {
            checkInterrupt();
            append(scan, rows.extend(scan.next(full - rows.size())));
        }
        directRows_ += rows.size() - before;
        MemoryContextSwitchTo(callerContext);
    }

    void append(const DirectScan& scan, engine::RowsToFill rows) {
        if (rows.size == 0) {
            return;
        }
        if (timed_) {
            std::transform(scan.values(0), scan.values(0) + rows.size, rows.tags,
                           [](Datum time) { return toInstant(DatumGetTimestampTz(time)); });
        } else {
            std::fill_n(rows.tags, rows.size, 0);
        }
        std::size_t column = timed_ ? 1 : 0;
        for (ColumnReader& reader : readers_) {
            reader.read(scan.values(column), scan.nulls(column), rows.size, rows.values++,
                        rows.width);
            ++column;
        }
    }

    void append(const Datum* datums, const bool* nulls, engine::Rows& rows) {
        engine::Value* value = rows.append(timed_ ? toInstant(DatumGetTimestampTz(datums[0])) : 0);
        int column = timed_ ? 1 : 0;
        for (ColumnReader& reader : readers_) {
            *value++ = nulls[column] ? engine::Value() : reader.read(datums[column]);
            ++column;
        }
    }

    std::shared_ptr<Portal> portal_;
    bool timed_;
    std::vector<std::string> mappings_;
    std::vector<ColumnReader> readers_;
    MemoryContext scratch_;
    bool started_ = false;
    std::optional<DirectScan> direct_;
    ProgressMeter progress_;
    std::uint64_t& directRows_;
};

}  // namespace

std::uint64_t digestOfRows(const std::string& sql) {
    const Spi spi;
    Portal portal = openPortal(sql, std::nullopt);
    std::uint64_t digest = 0;
    fetchInto(portal, FETCH_ALL,
              [&](const TupleTableSlot& slot) { digest += server([&] { return hashOf(slot); }); });
    closePortal(portal);
    return digest;
}

std::unique_ptr<engine::Cursor> ServerDatabase::open(const algebra::Read& read, TimeRange range) {
    closePortals();
    const std::size_t width = read.columns.size();
    const std::size_t reach =
        std::max<std::size_t>(valuesInReach * workspace_.batchRows() / (width + 1), 2);
    const auto [portal, sorted] = read.stream.empty()
                                      ? Access{openPortal(read.sql, std::nullopt), true}
                                      : openStream(read, range, reach);
    portals_.push_back(std::make_shared<Portal>(portal));
    auto cursor = std::make_unique<PortalCursor>(portals_.back(), read, workspace_.terms(),
                                                 progress_, directRows_);
    if (sorted) {
        return cursor;
    }
    return engine::inOrder(std::move(cursor), width, reach,
                           &workspace_.account(fmt::format("the order of \"{}\"", read.stream)));
}

std::optional<TimeRange> ServerDatabase::extent(const algebra::Source& source) {
    const auto [known, fresh] = extents_.try_emplace(toString(sql::extentOf(source.facts)));
    if (fresh) {
        known->second = findExtent(source.facts);
    }
    return known->second;
}

void ServerDatabase::closePortals() {
    std::erase_if(portals_, [](const std::shared_ptr<Portal>& portal) {
        const bool unused = portal.use_count() == 1;
        if (unused) {
            closePortal(*portal);
        }
        return unused;
    });
}

}  // namespace starql::pg
