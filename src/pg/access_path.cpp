#include "pg/access_path.hpp"

#include <algorithm>
#include <vector>

#include "pg/convert.hpp"
#include "pg/scope.hpp"
#include "pg/settings.hpp"

#include "pg/describe_tree.hpp"
#include "pg/direct_scan.hpp"
#include "pg/portal.hpp"

extern "C" {
#include "catalog/namespace.h"
#include "utils/rel.h"
#include "utils/timestamp.h"
}

namespace starql::pg {
namespace {

constexpr std::size_t sampledRows = 1000;
/// Fewer pages stay in the processor's caches, whatever their order.
constexpr BlockNumber largeTablePages = 2 * sampledRows;
/// A row from another page costs as much as passing over so many rows of the table.
constexpr double rowsPerJump = 12;
/// The planner's cost of a statement that finds the ends of its tables through indexes is far less.
constexpr double costOfSeeking = 1000;

Setting currentSearchPath() {
    return {"search_path", fromServer(namespace_search_path)};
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
    const auto isForeign = [](const RangeTblEntry* table) {
        return table->rtekind == RTE_RELATION && table->relkind == RELKIND_FOREIGN_TABLE;
    };
    return costOf(portal) > costOfSeeking &&
           std::ranges::none_of(itemsOf<RangeTblEntry>(portal->queryDesc->plannedstmt->rtable),
                                isForeign);
}

bool readsMuchOfLargeTable(const PortalData& portal) {
    const auto& scan = *reinterpret_cast<const ScanState*>(portal.queryDesc->planstate);
    const FormData_pg_class& table = *scan.ss_currentRelation->rd_rel;
    return static_cast<BlockNumber>(table.relpages) >= largeTablePages &&
           scan.ps.plan->plan_rows * rowsPerJump >= table.reltuples;
}

/// Uses the portal up. Rows that take turns among a few pages do not count as scattered.
bool hasScatteredRows(Portal portal) {
    if (fetchInto(portal, 1, [](const TupleTableSlot& /*row*/) {}) == 0) {
        return false;
    }
    std::vector<BlockNumber> pages = DirectScan(*portal).pagesOfNext(sampledRows);
    std::ranges::sort(pages);
    pages.erase(std::ranges::unique(pages).begin(), pages.end());
    return pages.size() > sampledRows / 2;
}

}  // namespace

Portal openInTimeOrder(const std::string& sql, TimeRange range) {
    Portal portal = openPortal(sql, range);
    if (!DirectScan::suits(*portal) || !readsMuchOfLargeTable(*portal)) {
        return portal;
    }
    const bool scattered = hasScatteredRows(portal);
    closePortal(portal);
    if (!scattered) {
        return openPortal(sql, range);
    }
    const SettingsScope sorting(
        {{"enable_indexscan", "off"}, {"enable_bitmapscan", "off"}, currentSearchPath()});
    return openPortal(sql, range);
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
        const SettingsScope helped(
            {{"max_parallel_workers_per_gather", std::to_string(settings().maxParallelWorkers)},
             currentSearchPath()});
        runInto(onePass, note);
    } else {
        fetchInto(seeking, 1, note);
    }
    closePortal(seeking);
    return extent;
}

}  // namespace starql::pg
