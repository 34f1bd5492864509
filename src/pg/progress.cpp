// Each server process has an entry in one segment, which the first run creates. So no library has
// to be preloaded, and no run has to find a free place.
#include "pg/progress.hpp"

#include <array>
#include <atomic>
#include <span>
#include <utility>

#include "pg/arguments.hpp"
#include "pg/result/result_set.hpp"
#include "rdf/encoding.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "catalog/pg_authid_d.h"
#include "miscadmin.h"
#include "storage/dsm.h"
#include "storage/lwlock.h"
#include "storage/proc.h"
#include "storage/shmem.h"
#include "storage/spin.h"
#include "utils/acl.h"
}

namespace starql::pg {
namespace {

struct Run {
    int process = 0;  ///< None if the entry is free.
    Oid database = InvalidOid;
    Oid role = InvalidOid;
    std::optional<std::int64_t> pulsesTotal;
    std::array<char, Progress::shownQueryBytes + 1> query{};
};

struct Entry {
    Entry() { SpinLockInit(&lock); }

    template <typename Body>
    auto locked(Body body) noexcept {
        SpinLockAcquire(&lock);
        auto result = body(run);
        SpinLockRelease(&lock);
        return result;
    }

    slock_t lock{};
    Run run;
    std::atomic<std::int64_t> pulsesDone = 0;
    std::atomic<std::int64_t> rowsRead = 0;
};

std::span<Entry> entries;

std::size_t ownIndex() {
    return MyProc - ProcGlobal->allProcs;
}

void freeOwnEntry() {
    entries[ownIndex()].locked([](Run& run) { return run.process = 0; });
}

void attach() {
    if (!entries.empty()) {
        return;
    }
    server([] {
        bool found = false;
        LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
        auto& handle = *static_cast<dsm_handle*>(
            ShmemInitStruct("starql progress", sizeof(dsm_handle), &found));
        if (!found) {
            handle = DSM_HANDLE_INVALID;
        }
        const bool exists = handle != DSM_HANDLE_INVALID;
        dsm_segment* segment =
            exists ? dsm_attach(handle) : dsm_create(sizeof(Entry) * MaxBackends, 0);
        auto* first = static_cast<Entry*>(dsm_segment_address(segment));
        if (!exists) {
            std::uninitialized_default_construct_n(first, MaxBackends);
            dsm_pin_segment(segment);
            handle = dsm_segment_handle(segment);
        }
        LWLockRelease(AddinShmemInitLock);
        // A process that is terminated runs no destructor.
        on_dsm_detach(
            segment, [](dsm_segment*, Datum) { freeOwnEntry(); }, 0);
        dsm_pin_mapping(segment);
        entries = {first, static_cast<std::size_t>(MaxBackends)};
    });
}

std::int64_t countPoints(Grid grid, TimeRange times) {
    return times.empty() ? 0 : (grid.floor(times.last) - grid.floor(times.first - 1)) / grid.step;
}

class FollowedCursor final : public engine::Cursor {
public:
    FollowedCursor(std::unique_ptr<engine::Cursor> rows, Grid grid, TimeRange times, Entry& entry)
        : rows_(std::move(rows)), grid_(grid), rest_(times), entry_(entry) {}

    Instant fetch(engine::Rows& rows, std::size_t limit) override {
        const Instant complete = rows_->fetch(rows, limit);
        if (const TimeRange done = rest_.within({beginningOfTime, complete}); !done.empty()) {
            entry_.pulsesDone += countPoints(grid_, done);
            rest_.first = done.last + 1;
        }
        return complete;
    }

private:
    std::unique_ptr<engine::Cursor> rows_;
    Grid grid_;
    TimeRange rest_;
    Entry& entry_;
};

/// By the rule of pg_stat_activity.
bool maySee(const Run& run) {
    return server([&] {
        return has_privs_of_role(GetUserId(), run.role) ||
               has_privs_of_role(GetUserId(), ROLE_PG_READ_ALL_STATS);
    });
}

}  // namespace

void ProgressMeter::addRowsRead(std::size_t rows) const {
    if (entry_) {
        attach();
        entries[*entry_].rowsRead += static_cast<std::int64_t>(rows);
    }
}

std::unique_ptr<engine::Cursor> ProgressMeter::follow(std::unique_ptr<engine::Cursor> rows,
                                                      TimeRange times) const {
    if (!entry_ || !times_) {
        return rows;
    }
    attach();
    return std::make_unique<FollowedCursor>(std::move(rows), *times_, times, entries[*entry_]);
}

Progress::Progress(std::string_view query) {
    attach();
    Entry& entry = entries[ownIndex()];
    // Only this process writes that field.
    if (entry.run.process != 0) {
        return;
    }
    Run started{.process = MyProcPid, .database = MyDatabaseId, .role = GetUserId()};
    query.copy(started.query.data(), rdf::validPrefix(query.substr(0, shownQueryBytes)));
    entry.pulsesDone = 0;
    entry.rowsRead = 0;
    entry.locked([&](Run& run) { return (run = started).process; });
    meter_.entry_ = ownIndex();
}

Progress::~Progress() {
    if (meter_.entry_) {
        freeOwnEntry();
    }
}

void Progress::expect(Grid grid, TimeRange times) {
    if (meter_.entry_) {
        meter_.times_ = grid;
        const std::int64_t total = countPoints(grid, times);
        entries[*meter_.entry_].locked([&](Run& run) { return run.pulsesTotal = total; });
    }
}

STARQL_FUNCTION(starql_list_progress) {
    ResultSet rows(arguments);
    attach();
    for (Entry& entry : entries) {
        const Run run = entry.locked([](const Run& shared) { return shared; });
        if (run.process == 0 || run.database != MyDatabaseId) {
            continue;
        }
        const bool visible = maySee(run);
        const bool counted = visible && run.pulsesTotal;
        const auto shownIf = [](bool shown, Datum value) {
            return shown ? std::optional(value) : std::nullopt;
        };
        rows.add({Int32GetDatum(run.process), shownIf(visible, textDatum(run.query.data())),
                  shownIf(counted, Int64GetDatum(entry.pulsesDone)),
                  shownIf(counted, Int64GetDatum(run.pulsesTotal.value_or(0))),
                  shownIf(visible, Int64GetDatum(entry.rowsRead))});
    }
    PG_RETURN_VOID();
}

}  // namespace starql::pg
