#include "pg/live/launcher.hpp"

#include <map>
#include <utility>

#include "pg/guard.hpp"
#include "pg/live/board.hpp"
#include "pg/live/clock.hpp"
#include "pg/live/process.hpp"
#include "pg/settings.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/heapam.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/pg_database.h"
#include "miscadmin.h"
#include "postmaster/bgworker.h"
#include "utils/syscache.h"

PGDLLEXPORT void starql_launcher_main(Datum permanent);
}

namespace starql::pg {
namespace {

/// Before a worker that has ended unasked, or could not start, is tried again.
constexpr Duration restartDelay = oneSecond;

BackgroundWorker describeProcess(const char* type, const char* function, Datum argument) {
    BackgroundWorker process{
        .bgw_flags = BGWORKER_SHMEM_ACCESS | BGWORKER_BACKEND_DATABASE_CONNECTION,
        .bgw_start_time = BgWorkerStart_RecoveryFinished,
        .bgw_restart_time = BGW_NEVER_RESTART,
        .bgw_main_arg = argument};
    strlcpy(process.bgw_name, type, BGW_MAXLEN);
    strlcpy(process.bgw_type, type, BGW_MAXLEN);
    strlcpy(process.bgw_library_name, "$libdir/starql", BGW_MAXLEN);
    strlcpy(process.bgw_function_name, function, BGW_MAXLEN);
    return process;
}

BackgroundWorker describeLauncher(bool permanent) {
    BackgroundWorker launcher =
        describeProcess("starql launcher", "starql_launcher_main", BoolGetDatum(permanent));
    launcher.bgw_restart_time = 1;
    return launcher;
}

/// Only a worker within one can tell whether it has queries.
std::vector<Oid> allDatabases() {
    std::vector<Oid> databases;
    transact([&] {
        const List* found = server([] {
            List* list = NIL;
            Relation catalog = table_open(DatabaseRelationId, AccessShareLock);
            TableScanDesc scan = table_beginscan_catalog(catalog, 0, nullptr);
            while (HeapTuple tuple = heap_getnext(scan, ForwardScanDirection)) {
                const auto* database = reinterpret_cast<Form_pg_database>(GETSTRUCT(tuple));
                if (database->datallowconn && !database->datistemplate) {
                    list = lappend_oid(list, database->oid);
                }
            }
            table_endscan(scan);
            table_close(catalog, AccessShareLock);
            return list;
        });
        for (int i = 0; i < list_length(found); ++i) {
            databases.push_back(list_nth_oid(found, i));
        }
    });
    return databases;
}

class Launcher {
public:
    void run(bool permanent) {
        if (board::claimSearch()) {
            if (!permanent) {
                warn(Diagnostic{
                    .code = ErrorCode::InvalidValue,
                    .message = "live queries will not resume by themselves after a restart",
                    .hint = "Add starql to shared_preload_libraries, or call starql_resume_all() "
                            "then."});
            }
            unsearched_ = allDatabases();
        }
        for (;;) {
            std::erase_if(unsearched_, board::request);
            const std::vector<Demand> demands = board::demands();
            transact([&] { forgetDropped(demands); });
            reap();
            for (const Demand& demand : demands) {
                for (int lane = 0; lane < settings().maxLiveWorkers; ++lane) {
                    provide(demand, lane);
                }
            }
            if (!permanent && unsearched_.empty() && board::leaveAsLauncher()) {
                return;
            }
            sleepFor(restartDelay);
        }
    }

private:
    struct Launch {
        BackgroundWorkerHandle* handle = nullptr;
        std::uint64_t requests = 0;  ///< A newer one does not wait for `retryAt`.
        Duration retryAt = 0;
    };

    static void forgetDropped(const std::vector<Demand>& demands) {
        for (const Demand& demand : demands) {
            if (!server([&] {
                    return SearchSysCacheExists1(DATABASEOID, ObjectIdGetDatum(demand.database));
                })) {
                board::forget(demand.database);
            }
        }
    }

    void reap() {
        const Duration now = steadyClock();
        for (auto& entry : launches_) {
            Launch& launch = entry.second;
            pid_t process = 0;
            if (launch.handle != nullptr &&
                GetBackgroundWorkerPid(launch.handle, &process) == BGWH_STOPPED) {
                pfree(std::exchange(launch.handle, nullptr));
                launch.retryAt = now + restartDelay / 2;
            }
        }
        std::erase_if(launches_, [&](const auto& entry) {
            return entry.second.handle == nullptr && entry.second.retryAt <= now;
        });
    }

    void provide(const Demand& demand, int lane) {
        const auto former = launches_.find({demand.database, lane});
        if ((demand.wanted & laneBit(lane)) == 0 || board::hasWorker(demand.database, lane) ||
            (former != launches_.end() &&
             (former->second.handle != nullptr || former->second.requests == demand.requests))) {
            return;
        }
        BackgroundWorker worker = describeProcess("starql worker", "starql_worker_main",
                                                  ObjectIdGetDatum(demand.database));
        worker.bgw_extra[0] = static_cast<char>(lane);
        worker.bgw_notify_pid = MyProcPid;
        Launch& launch = launches_[{demand.database, lane}] = {.requests = demand.requests};
        board::setAvailable(demand.database, lane, server([&] {
                                return RegisterDynamicBackgroundWorker(&worker, &launch.handle);
                            }));
    }

    std::vector<Oid> unsearched_;
    std::map<std::pair<Oid, int>, Launch> launches_;
};

bool alertAtCommit = false;

/// The commit is done by now, so nothing may fail.
void alertWorkers() {
    BackgroundWorker launcher = describeLauncher(false);
    if (!board::request(MyDatabaseId)) {
        ereport(WARNING, errmsg("too many databases have live queries"));
    } else if (!board::hasLauncher() && !RegisterDynamicBackgroundWorker(&launcher, nullptr)) {
        ereport(WARNING, errmsg("there is no background process to spare for live queries"),
                errhint("Raise max_worker_processes, then call starql_resume_all()."));
    }
}

void atTransactionEnd(XactEvent event, void* /*argument*/) {
    if (event == XACT_EVENT_PRE_PREPARE && alertAtCommit) {
        ereport(
            ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg(
                "cannot PREPARE a transaction that has started, stopped or altered a live query"));
    }
    if (event != XACT_EVENT_PRE_COMMIT && std::exchange(alertAtCommit, false) &&
        event == XACT_EVENT_COMMIT) {
        alertWorkers();
    }
}

}  // namespace

void registerLauncher() {
    BackgroundWorker launcher = describeLauncher(true);
    RegisterBackgroundWorker(&launcher);
}

void alertWorkersAtCommit() {
    static bool following = false;
    board::attach();
    if (!std::exchange(following, true)) {
        server([] { RegisterXactCallback(atTransactionEnd, nullptr); });
    }
    alertAtCommit = true;
}

}  // namespace starql::pg

void starql_launcher_main(Datum permanent) {
    using namespace starql::pg;
    entry([=] {
        connectProcess(InvalidOid);
        board::attach();
        if (board::enterAsLauncher()) {
            Launcher().run(DatumGetBool(permanent));
        }
    });
}
