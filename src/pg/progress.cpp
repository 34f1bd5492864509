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

constexpr std::int64_t updatesPerRun = 200;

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
    // A library that was installed under a running server may have other entries.
    const std::string name = fmt::format("starql progress {}", sizeof(Entry));
    server([&] {
        bool found = false;
        LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
        auto& handle =
            *static_cast<dsm_handle*>(ShmemInitStruct(name.c_str(), sizeof(dsm_handle), &found));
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

/// A cursor tells how far it has come when a fetch ends, after as many pulses as it may give rows.
class FollowedCursor final : public engine::Cursor {
public:
    FollowedCursor(std::unique_ptr<engine::Cursor> rows, Grid grid, TimeRange times,
                   std::size_t stride, Entry& entry)
        : rows_(std::move(rows)), grid_(grid), rest_(times), stride_(stride), entry_(entry) {}

    Instant fetch(engine::Rows& rows, std::size_t limit) override {
        const Instant complete = rows_->fetch(rows, std::min(limit, stride_));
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
    std::size_t stride_;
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
    if (!entry_ || !pulses_) {
        return rows;
    }
    attach();
    return std::make_unique<FollowedCursor>(std::move(rows), *pulses_, times, stride_,
                                            entries[*entry_]);
}

Progress::Progress(std::string_view query) {
    attach();
    Entry& entry = entries[ownIndex()];
    // Only this process writes that field.
    if (entry.run.process != 0) {
        return;
    }
    Run started{.process = MyProcPid, .database = MyDatabaseId, .role = GetUserId()};
    query.copy(started.query.data(), rdf::validPrefix(query.substr(0, started.query.size() - 1)));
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
        meter_.pulses_ = grid;
        const std::int64_t total = countPoints(grid, times);
        meter_.stride_ = total / updatesPerRun + 1;
        entries[*meter_.entry_].locked([&](Run& run) { return run.pulsesTotal = total; });
    }
}

STARQL_FUNCTION(starql_list_progress) {
    ResultSet rows(arguments);
    attach();
    for (Entry& entry : entries) {
        std::int64_t pulsesDone = 0;
        std::int64_t rowsRead = 0;
        const Run run = entry.locked([&](const Run& shared) {
            pulsesDone = entry.pulsesDone;
            rowsRead = entry.rowsRead;
            return shared;
        });
        if (run.process == 0 || run.database != MyDatabaseId) {
            continue;
        }
        const bool visible = maySee(run);
        const bool counted = visible && run.pulsesTotal;
        const auto shownIf = [](bool shown, Datum value) {
            return shown ? std::optional(value) : std::nullopt;
        };
        rows.add({Int32GetDatum(run.process), shownIf(visible, textDatum(run.query.data())),
                  shownIf(counted, Int64GetDatum(pulsesDone)),
                  shownIf(counted, Int64GetDatum(run.pulsesTotal.value_or(0))),
                  shownIf(visible, Int64GetDatum(rowsRead))});
    }
    PG_RETURN_VOID();
}

}  // namespace starql::pg
