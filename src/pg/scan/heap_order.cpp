#include "pg/scan/heap_order.hpp"

#include "engine/near_order.hpp"
#include "pg/convert.hpp"

#include "pg/describing/tree.hpp"
#include "pg/scan/direct_scan.hpp"
#include "pg/scan/portal.hpp"

extern "C" {
#include "access/heapam.h"
#include "access/tableam.h"
#include "utils/timestamp.h"
}

namespace starql::pg {
namespace {

struct Pages {
    BlockNumber first = 0;
    BlockNumber count = 0;
};

/// Those with a row in `range`, unless these rows are out of order.
std::optional<Pages> orderedPages(TableScanDesc scan, int column, TimeRange range,
                                  std::size_t reach) {
    TupleDesc columns = RelationGetDescr(scan->rs_rd);
    engine::OrderCheck order(reach);
    Pages pages;
    while (HeapTuple tuple = heap_getnext(scan, ForwardScanDirection)) {
        bool isNull = false;
        const Instant time =
            toInstant(DatumGetTimestampTz(heap_getattr(tuple, column + 1, columns, &isNull)));
        if (isNull || time < range.first || time > range.last) {
            continue;
        }
        if (!order.admits(time)) {
            return std::nullopt;
        }
        const BlockNumber page = ItemPointerGetBlockNumber(&tuple->t_self);
        pages.first = pages.count == 0 ? page : pages.first;
        pages.count = page - pages.first + 1;
    }
    return pages;
}

}  // namespace

bool confineToOrderedPages(PortalData& portal, TimeRange range, std::size_t reach) {
    if (!IsA(portal.queryDesc->planstate, SeqScanState)) {
        return false;
    }
    auto& node = *reinterpret_cast<ScanState*>(portal.queryDesc->planstate);
    const std::optional<int> time =
        columnOf(itemsOf<TargetEntry>(node.ps.plan->targetlist).front()->expr);
    if (!time || !mayReadDirectly(*node.ss_currentRelation)) {
        return false;
    }
    return withinPortal(portal, [&, column = *time] {
        // The executor goes on with this scan, and ends it. Its own might begin in the middle of
        // the table, to keep another company.
        TableScanDesc scan =
            table_beginscan_strat(node.ss_currentRelation, portal.queryDesc->estate->es_snapshot, 0,
                                  nullptr, true, false);
        node.ss_currentScanDesc = scan;
        const std::optional<Pages> pages = orderedPages(scan, column, range, reach);
        if (pages) {
            table_rescan(scan, nullptr);
            heap_setscanlimits(scan, pages->first, pages->count);
        }
        return pages.has_value();
    });
}

}  // namespace starql::pg
