// The main loop of a live worker: it serves the queries of one lane in turn, and ends when there
// are none.
#include <algorithm>
#include <list>

#include "pg/live/clock.hpp"
#include "pg/live/lanes.hpp"
#include "pg/live/process.hpp"
#include "pg/live/task.hpp"
#include "pg/roles.hpp"
#include "pg/settings.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "catalog/pg_database.h"
#include "miscadmin.h"
#include "postmaster/bgworker.h"
#include "storage/lock.h"
#include "utils/snapmgr.h"

PGDLLEXPORT void starql_worker_main(Datum database);
}

namespace starql::pg {
namespace {

constexpr Duration longestSleep = oneSecond;
constexpr Duration reportInterval = oneSecond / 10;

/// DROP DATABASE and its kin take this lock, and then wait a few seconds for sessions to leave.
bool databaseIsWanted() {
    return server([] {
        LOCKTAG tag;
        SET_LOCKTAG_OBJECT(tag, InvalidOid, DatabaseRelationId, MyDatabaseId, 0);
        return LockAcquire(&tag, RowExclusiveLock, false, true) == LOCKACQUIRE_NOT_AVAIL;
    });
}

class Worker {
public:
    explicit Worker(int lane) : lane_(lane) {}

    void run() {
        while (!done_) {
            // It fails while the extension is being dropped, which the next round will see.
            if (const auto error = transact([&] { review(); })) {
                warn(*error);
                sleepFor(longestSleep);
            } else if (!done_) {
                sleepFor(round());
            }
        }
    }

private:
    /// What decides the lane's queries and their plans.
    struct Basis {
        std::uint64_t requests = 0;
        std::string model;  ///< Empty without the extension.
        int laneCount = 0;

        bool operator==(const Basis&) const = default;
    };

    void review() {
        const std::optional<Demand> demand = board::demandOf(MyDatabaseId);
        if (!demand || databaseIsWanted()) {
            done_ = true;
            return;
        }
        const Basis basis{demand->requests, currentModel(), settings().maxLiveWorkers};
        if (basis == basis_) {
            return;
        }
        Assignment assignment =
            assign(basis.model.empty() ? std::vector<RunRecord>() : startedRuns(), basis.laneCount,
                   demand->unavailable, lane_);
        done_ = board::settle(*demand, assignment.wanted) && assignment.own.empty();
        adopt(std::move(assignment.own));
        if (basis.model != basis_.model) {
            std::ranges::for_each(tasks_, &Task::noteModelChange);
        }
        basis_ = basis;
        report();
    }

    /// It is the same as long as no transaction has ended that wrote anything.
    const std::string& currentModel() {
        const std::uint64_t ended =
            server([] { return GetTransactionSnapshot()->snapXactCompletionCount; });
        if (ended != modelAsOf_) {
            model_ = isInstalled()
                         ? runPrivately("SELECT (tableoid, revision) FROM starql.model_revision")
                               .at(0)
                               .text(0)
                         : "";
            modelAsOf_ = ended;
        }
        return model_;
    }

    void adopt(std::vector<RunRecord> records) {
        std::list<Task> former = std::exchange(tasks_, {});
        for (RunRecord& record : records) {
            const auto same = std::ranges::find(former, record.name, &Task::name);
            if (same == former.end()) {
                tasks_.emplace_back(std::move(record));
            } else {
                same->adopt(std::move(record));
                tasks_.splice(tasks_.end(), former, same);
            }
        }
    }

    /// Returns the time until the next.
    Duration round() {
        const Duration start = steadyClock();
        Duration next = start + longestSleep;
        std::size_t held = 0;
        for (const Task& task : tasks_) {
            held += task.stateBytes();
        }
        for (Task& task : tasks_) {
            if (task.dueAt() <= start) {
                held -= task.stateBytes();
                task.serve({watches_, upstreamOf(task), start, held});
                held += task.stateBytes();
                if (steadyClock() - std::max(start, reportedAt_) >= reportInterval) {
                    report();
                }
            }
            next = std::min(next, task.dueAt());
        }
        report();
        return next - steadyClock();
    }

    [[nodiscard]] std::vector<const Task*> upstreamOf(const Task& reader) const {
        std::vector<const Task*> upstream;
        for (const std::string& name : reader.record().upstream) {
            const auto found = std::ranges::find(tasks_, name, &Task::name);
            if (found != tasks_.end() && &*found != &reader) {
                upstream.push_back(&*found);
            }
        }
        return upstream;
    }

    void report() {
        std::vector<Report> reports;
        std::ranges::transform(tasks_, std::back_inserter(reports), &Task::report);
        board::publish(reports);
        reportedAt_ = steadyClock();
    }

    int lane_;
    bool done_ = false;
    Basis basis_;
    std::string model_;
    std::uint64_t modelAsOf_ = 0;
    std::list<Task> tasks_;
    Watches watches_;
    Duration reportedAt_ = 0;
};

}  // namespace
}  // namespace starql::pg

void starql_worker_main(Datum database) {
    using namespace starql::pg;
    entry([=] {
        const int lane = static_cast<unsigned char>(MyBgworkerEntry->bgw_extra[0]);
        connectProcess(DatumGetObjectId(database));
        transact(pinSettings);
        board::attach();
        if (board::enterAsWorker(MyDatabaseId, lane)) {
            Worker(lane).run();
        }
    });
}
