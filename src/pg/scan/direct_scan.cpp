#include "pg/scan/direct_scan.hpp"

#include <algorithm>
#include <utility>

#include "pg/guard.hpp"
#include "pg/settings.hpp"

#include "pg/describing/tree.hpp"
#include "pg/scan/portal.hpp"

extern "C" {
#include "access/tableam.h"
#include "catalog/pg_am_d.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
}

namespace starql::pg {
namespace {

IndexScanState& scanOf(const PortalData& portal) {
    return *reinterpret_cast<IndexScanState*>(portal.queryDesc->planstate);
}

bool outlastsItsRow(const TargetEntry* output) {
    return columnOf(output->expr) ||
           server([&] { return get_typbyval(exprType(asNode(output->expr))); });
}

/// The column, if the condition is only that it is not null.
std::optional<int> requiredColumnOf(const Expr* condition) {
    const auto* test = reinterpret_cast<const NullTest*>(condition);
    return IsA(condition, NullTest) && test->nulltesttype == IS_NOT_NULL && !test->argisrow
               ? columnOf(test->arg)
               : std::nullopt;
}

std::optional<TupleLayout> layoutOf(const IndexScanState& node, std::size_t width) {
    const Plan& plan = *node.ss.ps.plan;
    int leading = 0;
    for (const Expr* condition : itemsOf<Expr>(plan.qual)) {
        const std::optional<int> column = requiredColumnOf(condition);
        if (!column) {
            return std::nullopt;
        }
        leading = std::max(leading, *column + 1);
    }
    // Those that serve only the order come last.
    std::vector<TargetEntry*> outputs = itemsOf<TargetEntry>(plan.targetlist);
    outputs.resize(width);
    std::vector<int> columns;
    for (const TargetEntry* output : outputs) {
        const std::optional<int> column = columnOf(output->expr);
        if (!column) {
            return std::nullopt;
        }
        columns.push_back(*column);
        leading = std::max(leading, *column + 1);
    }
    return TupleLayout(RelationGetDescr(node.ss.ss_currentRelation), std::move(columns), leading);
}

}  // namespace

std::optional<int> columnOf(const Expr* expression) {
    const auto* column = reinterpret_cast<const Var*>(expression);
    return IsA(expression, Var) && column->varattno > 0 ? std::optional(column->varattno - 1)
                                                        : std::nullopt;
}

bool mayReadDirectly(const RelationData& table) {
    return settings().enableDirectScan && table.rd_tableam == GetHeapamTableAmRoutine() &&
           !table.rd_rel->relrowsecurity;
}

bool DirectScan::suits(const PortalData& portal) {
    if (portal.strategy != PORTAL_ONE_SELECT || !IsA(portal.queryDesc->planstate, IndexScanState)) {
        return false;
    }
    const IndexScanState& node = scanOf(portal);
    const auto& plan = *reinterpret_cast<const IndexScan*>(node.ss.ps.plan);
    return mayReadDirectly(*node.ss.ss_currentRelation) &&
           node.iss_RelationDesc->rd_rel->relam == BTREE_AM_OID &&
           !ScanDirectionIsBackward(plan.indexorderdir) &&
           std::ranges::all_of(itemsOf<TargetEntry>(plan.scan.plan.targetlist), outlastsItsRow);
}

DirectScan::DirectScan(PortalData& portal)
    : portal_(portal),
      node_(scanOf(portal)),
      width_(portal.tupDesc->natts),
      pages_(node_.iss_ScanDesc),
      layout_(layoutOf(node_, width_)) {
    // The slot would pin the first row's page to the end.
    withinPortal(portal, [&] { return ExecClearTuple(node_.ss.ss_ScanTupleSlot); });
}

std::size_t DirectScan::next(std::size_t limit) {
    stride_ = std::max(stride_, std::min(limit, HeapPages::maxTuples));
    values_.resize(stride_ * width_);
    nulls_.resize(values_.size());
    const std::span tuples = withinPortal(portal_, [&] { return pages_.next(limit); });
    if (layout_ && layout_->fits(tuples)) {
        evaluated_ = false;
        layout_->read(tuples, values_.data(), stride_);
        return tuples.size();
    }
    evaluated_ = true;
    return withinPortal(portal_, [&] { return evaluate(tuples); });
}

std::vector<BlockNumber> DirectScan::pagesOfNext(std::size_t count) {
    std::vector<BlockNumber> pages(count);
    pages.resize(withinPortal(portal_, [&] { return pages_.skip(pages); }));
    return pages;
}

std::size_t DirectScan::evaluate(std::span<HeapTupleData> tuples) {
    PlanState& state = node_.ss.ps;
    ExprContext* context = state.ps_ExprContext;
    PushActiveSnapshot(portal_.queryDesc->snapshot);
    std::size_t count = 0;
    for (HeapTupleData& tuple : tuples) {
        ResetExprContext(context);
        TupleTableSlot* row =
            ExecStoreBufferHeapTuple(&tuple, node_.ss.ss_ScanTupleSlot, pages_.buffer());
        context->ecxt_scantuple = row;
        if (!ExecQual(state.qual, context)) {
            continue;
        }
        row = state.ps_ProjInfo != nullptr ? ExecProject(state.ps_ProjInfo) : row;
        slot_getallattrs(row);
        for (std::size_t column = 0; column < width_; ++column) {
            values_[column * stride_ + count] = row->tts_values[column];
            nulls_[column * stride_ + count] = row->tts_isnull[column];
        }
        ++count;
    }
    PopActiveSnapshot();
    return count;
}

}  // namespace starql::pg
