// What the server calls when it loads the library.
#include <climits>

#include "engine/workspace.hpp"
#include "pg/guard.hpp"
#include "pg/live/board.hpp"
#include "pg/live/launcher.hpp"
#include "pg/settings.hpp"
#include "rdf/xsd_time.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "miscadmin.h"
#include "postmaster/bgworker_internals.h"
#include "utils/guc.h"

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init();
}

namespace starql::pg {
namespace {

constexpr int minStateKilobytes = 64;

Settings current;

char* fixedClockText = nullptr;

bool checkFixedClock(char** text, void** /*extra*/, GucSource /*source*/) {
    GUC_check_errhint("Write a time such as 2024-03-01T08:00:00Z, or nothing.");
    return **text == '\0' || rdf::parseDateTime(*text).has_value();
}

void assignFixedClock(const char* text, void* /*extra*/) {
    const std::optional<rdf::Moment> moment = rdf::parseDateTime(text);
    current.fixedClock = moment ? std::optional(moment->utc()) : std::nullopt;
}

void defineLiveSettings() {
    constexpr Settings defaults;
    DefineCustomIntVariable("starql.max_live_workers",
                            "Sets the number of workers that the live queries of a database share.",
                            nullptr, &current.maxLiveWorkers, defaults.maxLiveWorkers, 0, maxLanes,
                            PGC_SIGHUP, 0, nullptr, nullptr, nullptr);
    DefineCustomIntVariable("starql.poll_interval",
                            "Sets how often a live query looks for new rows.", nullptr,
                            &current.pollMilliseconds, defaults.pollMilliseconds, 1, INT_MAX,
                            PGC_SUSET, GUC_UNIT_MS, nullptr, nullptr, nullptr);
    DefineCustomStringVariable("starql.fixed_clock",
                               "Stops the clock of live queries at a time, for tests.", nullptr,
                               &fixedClockText, "", PGC_SUSET, GUC_NOT_IN_SAMPLE, checkFixedClock,
                               assignFixedClock, nullptr);
}

void defineSettings() {
    defineLiveSettings();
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
    DefineCustomBoolVariable("starql.enable_direct_scan",
                             "Enables reading a table's pages in place of a plain index scan.",
                             "When off, every row comes through the executor.",
                             &current.enableDirectScan, defaults.enableDirectScan, PGC_USERSET, 0,
                             nullptr, nullptr, nullptr);
    DefineCustomIntVariable("starql.max_state_memory",
                            "Sets the memory that the operators of a run may hold in each process.",
                            nullptr, &current.maxStateKilobytes, defaults.maxStateKilobytes,
                            minStateKilobytes, MAX_KILOBYTES, PGC_USERSET, GUC_UNIT_KB, nullptr,
                            nullptr, nullptr);
    DefineCustomStringVariable(
        "starql.clingo_path", "Sets the solver of LARS programs that are not stratified.",
        "A name without a slash is looked for on the server's PATH.", &current.clingoPath,
        engine::defaultClingoPath, PGC_SUSET, 0, nullptr, nullptr, nullptr);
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
    if (process_shared_preload_libraries_in_progress) {
        starql::pg::registerLauncher();
    }
}
