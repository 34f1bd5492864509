#include "pg/live/board.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/archive.hpp"
#include "pg/guard.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "miscadmin.h"
#include "storage/dsm.h"
#include "storage/ipc.h"
#include "storage/latch.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"
}

namespace starql::pg::board {
namespace {

constexpr std::size_t maxDatabases = 64;
constexpr std::size_t maxWorkers = 128;
constexpr std::size_t minReportBytes = std::size_t{16} << 10;

struct Worker {
    Oid database = InvalidOid;
    int lane = 0;
    Latch* latch = nullptr;
    dsm_handle reports = DSM_HANDLE_INVALID;
    std::size_t reportBytes = 0;
};

/// Small enough for the shared memory that the server keeps spare, so it needs no preloading.
struct Board {
    LWLock lock{};
    Latch* launcher = nullptr;
    bool searched = false;
    std::uint64_t requests = 0;
    std::array<Demand, maxDatabases> demands;
    std::array<Worker, maxWorkers> workers;
};

Board* shared = nullptr;
Worker* self = nullptr;
dsm_segment* ownReports = nullptr;

/// `body` must not throw.
template <typename Body>
auto locked(Body body) noexcept {
    LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
    auto result = body();
    LWLockRelease(&shared->lock);
    return result;
}

Demand* find(Oid database) {
    auto* found = std::ranges::find(shared->demands, database, &Demand::database);
    return found == shared->demands.end() ? nullptr : found;
}

Worker* findWorker(Oid database, int lane) {
    auto* found = std::ranges::find_if(shared->workers, [&](const Worker& worker) {
        return worker.database == database && worker.lane == lane;
    });
    return found == shared->workers.end() ? nullptr : found;
}

void wakeLauncher() {
    if (shared->launcher != nullptr) {
        SetLatch(shared->launcher);
    }
}

void alert(Demand& demand) {
    demand.requests = ++shared->requests;
    for (const Worker& worker : shared->workers) {
        if (worker.database == demand.database) {
            SetLatch(worker.latch);
        }
    }
}

/// A process may end while it holds the lock.
void leave(int /*code*/, Datum /*argument*/) {
    if (!LWLockHeldByMe(&shared->lock)) {
        LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
    }
    if (self != nullptr) {
        *self = {};
    } else if (shared->launcher == MyLatch) {
        shared->launcher = nullptr;
    }
    LWLockRelease(&shared->lock);
}

/// In the current memory context.
std::string_view copyReports(const Worker& worker, Oid database) {
    return server([&] {
        std::string_view copy;
        LWLockAcquire(&shared->lock, LW_SHARED);
        dsm_segment* segment = nullptr;
        if (worker.database == database && worker.reportBytes > 0) {
            segment = &worker == self ? ownReports : dsm_attach(worker.reports);
        }
        if (segment != nullptr) {
            void* bytes = memcpy(palloc(worker.reportBytes), dsm_segment_address(segment),
                                 worker.reportBytes);
            copy = {static_cast<char*>(bytes), worker.reportBytes};
        }
        LWLockRelease(&shared->lock);
        if (segment != nullptr && segment != ownReports) {
            dsm_detach(segment);
        }
        return copy;
    });
}

}  // namespace

void attach() {
    if (shared != nullptr) {
        return;
    }
    server([] {
        bool found = false;
        LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
        void* memory = ShmemInitStruct("starql", sizeof(Board), &found);
        if (!found) {
            LWLockInitialize(&(new (memory) Board)->lock, LWLockNewTrancheId());
        }
        LWLockRelease(AddinShmemInitLock);
        shared = static_cast<Board*>(memory);
        LWLockRegisterTranche(shared->lock.tranche, "starql");
    });
}

bool request(Oid database) noexcept {
    return locked([&] {
        Demand* demand = find(database) != nullptr ? find(database) : find(InvalidOid);
        if (demand != nullptr) {
            demand->database = database;
            demand->wanted |= laneBit(0);
            alert(*demand);
            wakeLauncher();
        }
        return demand != nullptr;
    });
}

bool hasLauncher() noexcept {
    return locked([] { return shared->launcher != nullptr; });
}

std::optional<Demand> demandOf(Oid database) {
    return locked([&] {
        const Demand* demand = find(database);
        return demand != nullptr ? std::optional(*demand) : std::nullopt;
    });
}

std::vector<Report> reportsOf(Oid database) {
    std::vector<Report> reports;
    for (const Worker& worker : shared->workers) {
        if (const std::string_view bytes = copyReports(worker, database); !bytes.empty()) {
            std::ranges::move(unpack<std::vector<Report>>(bytes), std::back_inserter(reports));
        }
    }
    return reports;
}

bool enterAsLauncher() {
    server([] { before_shmem_exit(leave, 0); });
    return locked([] {
        shared->launcher = shared->launcher != nullptr ? shared->launcher : MyLatch;
        return shared->launcher == MyLatch;
    });
}

bool leaveAsLauncher() {
    return locked([] {
        const bool done = std::ranges::none_of(shared->demands, &Demand::database);
        shared->launcher = done ? nullptr : shared->launcher;
        return done;
    });
}

bool claimSearch() {
    return locked([] { return !std::exchange(shared->searched, true); });
}

std::vector<Demand> demands() {
    const auto all = locked([] { return shared->demands; });
    std::vector<Demand> demands;
    std::ranges::copy_if(all, std::back_inserter(demands), &Demand::database);
    return demands;
}

bool hasWorker(Oid database, int lane) {
    return locked([&] { return findWorker(database, lane) != nullptr; });
}

void setAvailable(Oid database, int lane, bool available) {
    locked([&] {
        Demand* demand = find(database);
        if (demand != nullptr && ((demand->unavailable & laneBit(lane)) == 0) != available) {
            demand->unavailable ^= laneBit(lane);
            alert(*demand);
        }
        return demand;
    });
}

void forget(Oid database) {
    locked([&] {
        Demand* demand = find(database);
        return demand != nullptr ? *demand = {} : Demand();
    });
}

bool enterAsWorker(Oid database, int lane) {
    server([] { before_shmem_exit(leave, 0); });
    return locked([&] {
        self = findWorker(database, lane) == nullptr ? findWorker(InvalidOid, 0) : nullptr;
        if (self != nullptr) {
            *self = {.database = database, .lane = lane, .latch = MyLatch};
        }
        return self != nullptr;
    });
}

bool settle(const Demand& seen, Lanes wanted) {
    return locked([&] {
        Demand* demand = find(seen.database);
        const bool current = demand != nullptr && demand->requests == seen.requests;
        if (current && std::exchange(demand->wanted, wanted) != wanted) {
            *demand = wanted == 0 ? Demand() : *demand;
            wakeLauncher();
        }
        return current;
    });
}

void publish(const std::vector<Report>& reports) {
    const std::string bytes = pack(reports);
    dsm_segment* former = nullptr;
    if (ownReports == nullptr || dsm_segment_map_length(ownReports) < bytes.size()) {
        former = std::exchange(ownReports, server([&] {
                                   dsm_segment* segment =
                                       dsm_create(std::max(minReportBytes, 2 * bytes.size()), 0);
                                   dsm_pin_mapping(segment);
                                   return segment;
                               }));
    }
    locked([&] {
        self->reports = dsm_segment_handle(ownReports);
        return self->reportBytes =
                   bytes.copy(static_cast<char*>(dsm_segment_address(ownReports)), bytes.size());
    });
    if (former != nullptr) {
        server([&] { dsm_detach(former); });
    }
}

}  // namespace starql::pg::board
