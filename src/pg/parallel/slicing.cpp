#include "pg/parallel/slicing.hpp"

#include <algorithm>

#include "algebra/plan_reads.hpp"
#include "algebra/pulses.hpp"
#include "pg/scan/read_estimate.hpp"
#include "pg/settings.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/transam.h"
#include "access/tupdesc.h"
#include "access/xact.h"
#include "miscadmin.h"
}

namespace starql::pg {
namespace {

/// Small enough to even out the processes' loads, and for the results to wait in memory.
constexpr double rowsPerSlice = 100'000;
/// Each slice reads one lookback again, and all static data.
constexpr double minRowsPerRereadRow = 10;
constexpr double maxSlices = 4096;
/// How much dearer the reading may get by slicing. Beyond it, no index serves the slices.
constexpr double maxCostFactor = 3;
constexpr int forcedSlicesPerProcess = 3;

struct Workload {
    double streamRows = 0;
    double staticRows = 0;
    double cost = 0;
    std::string_view hazard;
};

Workload workloadOf(const algebra::Plan& plan, const engine::Evaluation& evaluation,
                    TimeRange times) {
    const auto ranges = evaluation.inputRanges(times);
    Workload workload;
    for (std::size_t query = 0; query < plan.queries.size(); ++query) {
        for (const auto& [source, index] : algebra::readsOf(plan.queries[query])) {
            const ReadEstimate read =
                estimate(plan.reads[index], source ? ranges[query][*source] : TimeRange());
            (source ? workload.streamRows : workload.staticRows) += read.rows;
            workload.cost += source ? read.cost : 0;
            workload.hazard = workload.hazard.empty() ? read.hazard : workload.hazard;
        }
    }
    return workload;
}

Duration lookbackOf(const algebra::Plan& plan, const engine::Evaluation& evaluation, Instant time) {
    const Duration pulse =
        algebra::pulseSpacing(plan.queries.back().timing, plan.queries.back().sources);
    Duration longest = 1;
    for (const auto& sources : evaluation.inputRanges({time - pulse + 1, time})) {
        for (const TimeRange range : sources) {
            longest = std::max(longest, range.last - range.first);
        }
    }
    return longest;
}

/// Where the work lies: the caller's period may be far wider than the data.
TimeRange busyPart(const algebra::Plan& plan, engine::Database& database, TimeRange times) {
    TimeRange busy = noTime;
    for (const algebra::QueryPlan& query : plan.queries) {
        for (const algebra::Source& source : query.sources) {
            if (const auto extent = source.query ? std::nullopt : database.extent(source)) {
                busy = busy.spanning(*extent);
            }
        }
    }
    return busy.within(times).empty() ? times : busy.within(times);
}

std::vector<TimeRange> cut(TimeRange times, TimeRange busy, std::int64_t count) {
    const Duration length = (busy.last - busy.first) / count + 1;
    std::vector<TimeRange> slices;
    for (Instant first = busy.first; first <= busy.last; first += length) {
        slices.push_back({first, first + length - 1});
    }
    slices.front().first = times.first;
    slices.back().last = times.last;
    return slices;
}

/// The input functions and domain constraints of other types may do anything.
bool hasOnlyBuiltInTypes(TupleDescData& result) {
    for (int i = 0; i < result.natts; ++i) {
        if (TupleDescAttr(&result, i)->atttypid >= FirstGenbkiObjectId) {
            return false;
        }
    }
    return true;
}

std::string_view obstacleOf(const algebra::Plan& plan, TimeRange times, TupleDescData& result) {
    for (const algebra::QueryPlan& query : plan.queries) {
        for (const algebra::Source& source : query.sources) {
            if (source.window.from == algebra::forever) {
                return source.window.count ? "a count window numbers its elements from the first"
                                           : "a window holds all of its stream's past";
            }
            if (source.window.to == -algebra::forever) {
                return "a window holds all of its stream's future";
            }
        }
    }
    if (settings().maxParallelWorkers == 0) {
        return "starql.max_parallel_workers is 0";
    }
    if (!IsUnderPostmaster || IsInParallelMode()) {
        return "workers cannot be started from here";
    }
    if (!hasOnlyBuiltInTypes(result)) {
        return "the row type has a column of a user-defined type";
    }
    return times.empty() ? "there is no pulse" : "";
}

}  // namespace

Slicing serially(TimeRange times, std::string_view reason) {
    return {.slices = {times}, .serialReason = std::string(reason)};
}

Slicing chooseSlices(const algebra::Plan& plan, const engine::Evaluation& evaluation,
                     engine::Database& database, TimeRange times, TupleDescData& result) {
    if (plan.queries.back().timing.once) {
        return serially(times, "the query has no window");
    }
    if (const std::string_view obstacle = obstacleOf(plan, times, result); !obstacle.empty()) {
        return serially(times, obstacle);
    }
    const Workload whole = workloadOf(plan, evaluation, times);
    if (!whole.hazard.empty()) {
        return serially(times, whole.hazard);
    }
    if (whole.streamRows < settings().minParallelRows) {
        return serially(times, "it reads fewer rows than starql.min_parallel_rows");
    }
    const TimeRange busy = busyPart(plan, database, times);
    const int workers = settings().maxParallelWorkers;
    const std::int64_t processes = workers + 1;
    if (settings().minParallelRows == 0) {
        return {.slices = cut(times, busy, forcedSlicesPerProcess * processes), .workers = workers};
    }
    const Instant middle = busy.first + (busy.last - busy.first) / 2;
    const double lookbacks = static_cast<double>(busy.last - busy.first) /
                             static_cast<double>(lookbackOf(plan, evaluation, middle));
    if (lookbacks < static_cast<double>(processes)) {
        return serially(times, "one window covers too much of the run");
    }
    auto count = static_cast<std::int64_t>(
        std::min({whole.streamRows / std::max(rowsPerSlice, minRowsPerRereadRow * whole.staticRows),
                  lookbacks / minRowsPerRereadRow, maxSlices}));
    if (count > processes) {
        const TimeRange sample{middle, middle + (busy.last - busy.first) / count};
        const double slicedCost =
            workloadOf(plan, evaluation, sample).cost * static_cast<double>(count);
        count = slicedCost > maxCostFactor * whole.cost ? processes : count;
    }
    return {.slices = cut(times, busy, std::max(count, processes)), .workers = workers};
}

}  // namespace starql::pg
