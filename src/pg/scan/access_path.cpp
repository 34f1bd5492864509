#include "pg/scan/access_path.hpp"

#include <algorithm>
#include <vector>

#include "base/interrupt.hpp"
#include "pg/convert.hpp"
#include "pg/scan/heap_order.hpp"
#include "pg/scope.hpp"
#include "pg/settings.hpp"

#include "pg/describing/tree.hpp"
#include "pg/scan/direct_scan.hpp"
#include "pg/scan/portal.hpp"

extern "C" {
#include "catalog/namespace.h"
#include "optimizer/cost.h"
#include "utils/guc.h"
#include "utils/rel.h"
#include "utils/timestamp.h"
}

namespace starql::pg {
namespace {

constexpr std::size_t sampledRows = 1000;
constexpr int samples = 4;
/// Fewer pages stay in the processor's caches, whatever their order.
constexpr int largeTablePages = 2 * sampledRows;
/// A row from another page costs as much as passing over so many rows of the table,
constexpr double rowsPerJump = 12;
/// or as sorting one of so many bytes.
constexpr int bytesPerJump = 200;
/// The planner's cost of a statement that finds the ends of its tables through indexes is far less.
constexpr double costOfSeeking = 1000;

/// For a `SettingsScope` within another, which would otherwise pin the path anew.
Setting unchangedPath() {
    return {"search_path", fromServer(namespace_search_path)};
}

/// The kinds of its tables, also of those behind views and in subqueries.
std::vector<char> tablesOf(Portal portal) {
    std::vector<char> kinds;
    for (const auto* table : itemsOf<RangeTblEntry>(portal->queryDesc->plannedstmt->rtable)) {
        if (table->rtekind == RTE_RELATION && table->relkind != RELKIND_VIEW) {
            kinds.push_back(table->relkind);
        }
    }
    return kinds;
}

double costOf(Portal portal) {
    return portal->queryDesc->plannedstmt->planTree->total_cost;
}

double costOf(const std::string& sql) {
    Portal portal = openPortal(sql, std::nullopt);
    const double cost = costOf(portal);
    closePortal(portal);
    return cost;
}

/// The cost of a foreign table says little, and a pass over it would bring all its rows here.
bool scansLocalTables(Portal portal) {
    return costOf(portal) > costOfSeeking &&
           std::ranges::count(tablesOf(portal), RELKIND_FOREIGN_TABLE) == 0;
}

bool readsMuchOfLargeTable(const PlanState& scan) {
    const FormData_pg_class& table =
        *reinterpret_cast<const ScanState&>(scan).ss_currentRelation->rd_rel;
    return table.relpages >= largeTablePages &&
           scan.plan->plan_rows * rowsPerJump >= table.reltuples;
}

/// A sort must do no harm: a subquery would lose its indexes too, and a limit on temporary files
/// might be met.
bool mayGainFromSort(Portal portal) {
    const PlanState& scan = *portal->queryDesc->planstate;
    return DirectScan::suits(*portal) && readsMuchOfLargeTable(scan) &&
           scan.plan->plan_width <= bytesPerJump && tablesOf(portal).size() == 1 &&
           temp_file_limit < 0;
}

bool sortsMuchOfLargeTable(Portal portal) {
    const PlanState* top = portal->queryDesc->planstate;
    return IsA(top, SortState) && IsA(top->lefttree, SeqScanState) &&
           readsMuchOfLargeTable(*top->lefttree);
}

/// Rows that take turns among a few pages are not scattered.
bool areScattered(std::vector<BlockNumber> pages) {
    std::ranges::sort(pages);
    return std::ranges::unique(pages).begin() - pages.begin() > std::ssize(pages) / 2;
}

/// Looks at a few stretches all over the range, and uses the portal up.
bool hasScatteredRows(Portal portal) {
    if (fetchInto(portal, 1, [](const TupleTableSlot& /*row*/) {}) == 0) {
        return false;
    }
    DirectScan scan(*portal);
    const double rows = portal->queryDesc->planstate->plan->plan_rows;
    const auto spacing = static_cast<std::size_t>(rows / sampledRows / samples) + 1;
    for (std::size_t stretch = 0; stretch <= (samples - 1) * spacing && !scan.exhausted();
         ++stretch) {
        checkInterrupt();
        std::vector<BlockNumber> pages = scan.pagesOfNext(sampledRows);
        if (stretch % spacing == 0 && !areScattered(std::move(pages))) {
            return false;
        }
    }
    return true;
}

Portal openInTimeOrder(const std::string& sql, TimeRange range) {
    Portal portal = openPortal(sql, range);
    if (!mayGainFromSort(portal)) {
        return portal;
    }
    const bool scattered = hasScatteredRows(portal);
    closePortal(portal);
    if (!scattered) {
        return openPortal(sql, range);
    }
    const SettingsScope sorting(
        {{"enable_indexscan", "off"}, {"enable_bitmapscan", "off"}, unchangedPath()});
    return openPortal(sql, range);
}

}  // namespace

Access openStream(const algebra::Read& read, TimeRange range, std::size_t reach) {
    Portal sorted = openInTimeOrder(read.sql, range);
    if (!read.time || !sortsMuchOfLargeTable(sorted)) {
        return {sorted, true};
    }
    sql::Statement rows = sql::betweenParameters(read.rows, *read.time);
    rows.orderBy.clear();
    Portal unsorted = openPortal(toString(rows), range);
    const bool suffices = confineToOrderedPages(*unsorted, range, reach);
    closePortal(suffices ? sorted : unsorted);
    return {suffices ? unsorted : sorted, !suffices};
}

std::optional<TimeRange> findExtent(std::span<const sql::TimedRows> inputs) {
    std::optional<TimeRange> extent;
    const auto note = [&](const TupleTableSlot& row) {
        if (!row.tts_isnull[0] && !row.tts_isnull[1]) {
            extent = {toInstant(DatumGetTimestampTz(row.tts_values[0])),
                      toInstant(DatumGetTimestampTz(row.tts_values[1]))};
        }
    };
    Portal seeking = openPortal(toString(sql::extentOf(inputs)), std::nullopt);
    const std::string onePass =
        scansLocalTables(seeking) ? toString(sql::extentInOnePass(inputs)) : "";
    if (!onePass.empty() && costOf(onePass) < costOf(seeking)) {
        const int workers =
            std::min(settings().maxParallelWorkers, max_parallel_workers_per_gather);
        const SettingsScope helped(
            {{"max_parallel_workers_per_gather", std::to_string(workers)}, unchangedPath()});
        runInto(onePass, note);
    } else {
        fetchInto(seeking, 1, note);
    }
    closePortal(seeking);
    return extent;
}

}  // namespace starql::pg
