// What the server calls when it loads the library.
#include <climits>

#include "pg/guard.hpp"
#include "pg/settings.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "postmaster/bgworker_internals.h"
#include "utils/guc.h"

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init();
}

namespace starql::pg {
namespace {

constexpr int minStateKilobytes = 64;

Settings current;

void defineSettings() {
    constexpr Settings defaults;
    DefineCustomIntVariable("starql.max_parallel_workers",
                            "Sets the number of workers that may join the leader of a run.",
                            nullptr, &current.maxParallelWorkers, defaults.maxParallelWorkers, 0,
                            MAX_PARALLEL_WORKER_LIMIT, PGC_USERSET, 0, nullptr, nullptr, nullptr);
    DefineCustomIntVariable("starql.min_parallel_rows",
                            "Sets the estimated number of rows below which a run is serial.",
                            "Zero uses workers wherever they are safe, even if they cannot pay.",
                            &current.minParallelRows, defaults.minParallelRows, 0, INT_MAX,
                            PGC_USERSET, 0, nullptr, nullptr, nullptr);
    DefineCustomBoolVariable("starql.enable_incremental", "Enables the incremental engine.",
                             "When off, the reference evaluator computes each window afresh.",
                             &current.enableIncremental, defaults.enableIncremental, PGC_USERSET, 0,
                             nullptr, nullptr, nullptr);
    DefineCustomIntVariable("starql.max_state_memory",
                            "Sets the memory that the operators of a run may hold in each process.",
                            nullptr, &current.maxStateKilobytes, defaults.maxStateKilobytes,
                            minStateKilobytes, MAX_KILOBYTES, PGC_USERSET, GUC_UNIT_KB, nullptr,
                            nullptr, nullptr);
    MarkGUCPrefixReserved("starql");
}

}  // namespace

const Settings& settings() {
    return current;
}

}  // namespace starql::pg

void _PG_init() {
    starql::pg::defineSettings();
    starql::pg::connectInterrupts();
}
