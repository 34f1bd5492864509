#include "pg/live/process.hpp"

#include "base/interrupt.hpp"
#include "pg/convert.hpp"
#include "pg/live/run_record.hpp"
#include "pg/scope.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/xact.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "postmaster/bgworker.h"
#include "postmaster/interrupt.h"
#include "storage/latch.h"
#include "storage/proc.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/timeout.h"
}

namespace starql::pg {
namespace {

void endTransaction(void (*how)()) {
    server([&] {
        disable_timeout(STATEMENT_TIMEOUT, false);
        how();
    });
}

}  // namespace

void connectProcess(Oid database) {
    server([&] {
        pqsignal(SIGHUP, SignalHandlerForConfigReload);
        pqsignal(SIGTERM, die);
        BackgroundWorkerUnblockSignals();
        BackgroundWorkerInitializeConnectionByOid(database, InvalidOid, 0);
        SetConfigOption("default_transaction_isolation", "read committed", PGC_SUSET,
                        PGC_S_OVERRIDE);
        // One query must not hold up the others, and in a deadlock it is the one to give way.
        SetConfigOption("lock_timeout", "100ms", PGC_SUSET, PGC_S_OVERRIDE);
    });
}

std::optional<Diagnostic> transact(const std::function<void()>& body) {
    Diagnostic failure;
    try {
        server([] {
            SetCurrentStatementStartTimestamp();
            StartTransactionCommand();
            if (StatementTimeout > 0) {
                enable_timeout_after(STATEMENT_TIMEOUT, StatementTimeout);
            }
        });
        checkInterrupt();
        {
            const FreshSnapshot snapshot;
            body();
        }
        endTransaction(CommitTransactionCommand);
        return std::nullopt;
    } catch (const ServerError& error) {
        failure = error.diagnostic();
    } catch (const Error& error) {
        failure = error.diagnostic();
    } catch (const std::bad_alloc&) {
        failure = {.code = ErrorCode::OutOfMemory, .message = "out of memory"};
    } catch (const Superseded&) {
        endTransaction(AbortOutOfAnyTransaction);
        throw;
    } catch (const std::exception& error) {
        failure = {.code = ErrorCode::Internal, .message = error.what()};
    }
    endTransaction(AbortOutOfAnyTransaction);
    return failure;
}

void becomeSessionUser(const std::string& role) {
    const std::string name = toServer(role);
    server([&] {
        set_config_option("session_authorization", name.c_str(), PGC_USERSET, PGC_S_SESSION,
                          GUC_ACTION_LOCAL, true, 0, false);
    });
}

void sleepFor(Duration duration) {
    server([&] {
        constexpr Duration millisecond = oneSecond / 1000;
        pgstat_report_stat(false);
        if (duration > 0) {
            pgstat_report_activity(STATE_IDLE, nullptr);
            WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
                      (duration + millisecond - 1) / millisecond, PG_WAIT_EXTENSION);
            ResetLatch(MyLatch);
        }
        if (ConfigReloadPending != 0) {
            ConfigReloadPending = 0;
            ProcessConfigFile(PGC_SIGHUP);
        }
    });
}

}  // namespace starql::pg
