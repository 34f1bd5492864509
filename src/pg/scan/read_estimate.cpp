#include "pg/scan/read_estimate.hpp"

#include <algorithm>
#include <array>

#include "pg/convert.hpp"
#include "pg/guard.hpp"

#include "pg/describing/tree.hpp"
#include "pg/scan/portal.hpp"

extern "C" {
#include "catalog/pg_class.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type_d.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "tcop/tcopprot.h"
#include "utils/lsyscache.h"
}

namespace starql::pg {
namespace {

/// `max_parallel_hazard` also counts subqueries and window functions as restricted, which they are
/// only when several processes share one plan. Here each runs the whole statement.
bool isParallelSafe(Query* query) {
    const auto restricted = [](Node* node) {
        const auto unsafe = [](Oid function, void*) {
            return func_parallel(function) != PROPARALLEL_SAFE;
        };
        return IsA(node, CoerceToDomain) ||
               server([&] { return check_functions_in_node(node, unsafe, nullptr); });
    };
    return server([&] { return max_parallel_hazard(query); }) != PROPARALLEL_UNSAFE &&
           std::ranges::none_of(nodesOf(asNode(query)), restricted);
}

/// The planned statement lists every table, those behind views and partitioned tables too.
std::string_view hazardOfTables(const PlannedStmt& statement) {
    for (int i = 0; i < list_length(statement.rtable); ++i) {
        const auto* table = static_cast<const RangeTblEntry*>(list_nth(statement.rtable, i));
        if (table->rtekind != RTE_RELATION) {
            continue;
        }
        if (table->relkind == RELKIND_FOREIGN_TABLE) {
            return "a mapping reads a foreign table";
        }
        if (get_rel_persistence(table->relid) == RELPERSISTENCE_TEMP) {
            return "a mapping reads a temporary table";
        }
    }
    return {};
}

ReadEstimate estimateStatement(const std::string& sql, TimeRange range) {
    const std::string text = toServer(sql);
    ParamListInfo parameters = rangeParameters(range);
    Query* query = analyseRead(sql);
    const bool safe = isParallelSafe(query);
    return server([&] {
        const PlannedStmt* statement = pg_plan_query(query, text.c_str(), 0, parameters);
        return ReadEstimate{.rows = statement->planTree->plan_rows,
                            .cost = statement->planTree->total_cost,
                            .hazard = safe
                                          ? hazardOfTables(*statement)
                                          : "a mapping calls a function that is not parallel safe"};
    });
}

}  // namespace

Query* analyseRead(const std::string& sql) {
    const std::string text = toServer(sql);
    return server([&] {
        constexpr std::array<Oid, 2> types{TIMESTAMPTZOID, TIMESTAMPTZOID};
        auto* parsed = static_cast<RawStmt*>(linitial(pg_parse_query(text.c_str())));
        return static_cast<Query*>(linitial(pg_analyze_and_rewrite_fixedparams(
            parsed, text.c_str(), types.data(), types.size(), nullptr)));
    });
}

ReadEstimate estimate(const algebra::Read& read, TimeRange range) {
    ReadEstimate result = estimateStatement(read.sql, range);
    if (!read.unfilteredSql.empty()) {
        // A row that a filter rejects is read all the same, unless an index spares it.
        const ReadEstimate all = estimateStatement(read.unfilteredSql, range);
        const double share = result.cost < all.cost ? result.cost / all.cost : 1;
        result.rows = std::max(result.rows, all.rows * share);
    }
    return result;
}

}  // namespace starql::pg
