#include "pg/spark/select.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "pg/convert.hpp"
#include "pg/describing/analysis.hpp"
#include "pg/guard.hpp"
#include "pg/scope.hpp"

#include "pg/spark/expression.hpp"
#include "pg/versions.hpp"

extern "C" {
#include "catalog/pg_type_d.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
}

namespace starql::pg {
namespace {

using sql::Untranslatable;

void refuseClauses(const Query& query) {
    const std::array<std::pair<bool, const char*>, 6> clauses{{
        {query.hasRecursive, "WITH RECURSIVE"},
        {query.hasDistinctOn, "DISTINCT ON"},
        {query.groupingSets != NIL, "GROUPING SETS"},
        {query.hasTargetSRFs, "a set-returning function"},
        {query.limitOffset != nullptr, "OFFSET"},
        {query.limitOption == LIMIT_OPTION_WITH_TIES, "WITH TIES"},
    }};
    for (const auto& [present, name] : clauses) {
        if (present) {
            throw Untranslatable(name);
        }
    }
}

std::string_view keywordOf(JoinType type) {
    switch (type) {
    case JOIN_LEFT: return "LEFT JOIN";
    case JOIN_RIGHT: return "RIGHT JOIN";
    case JOIN_FULL: return "FULL JOIN";
    default: return "JOIN";
    }
}

/// The columns of every query are `c1`, `c2` and so on, and its aliases have its own number.
class Writer {
public:
    explicit Writer(const sql::Target& spark)
        : scope_{.spark = &spark,
                 .column = std::bind_front(&Writer::column, this),
                 .subquery = std::bind_front(&Writer::select, this),
                 .depth = &depth_} {}
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

    std::string select(Query& query) {
        const NestingGuard nesting(depth_, "source");
        refuseClauses(query);
        levels_.push_back({&query, ++queries_});
        std::string text = with(query);
        text += query.setOperations != nullptr ? setOperation(query.setOperations) : block(query);
        text += limit(query);
        levels_.pop_back();
        return text;
    }

private:
    struct Level {
        Query* query;
        int number;
    };

    [[nodiscard]] const Level& levelAbove(std::size_t steps) const {
        return levels_[levels_.size() - 1 - steps];
    }

    static std::string aliasIn(const Level& level, int index) {
        return fmt::format("t{}_{}", level.number, index);
    }

    static std::string nameIn(const Level& level, std::string_view withQuery) {
        const std::vector<CommonTableExpr*> all = itemsOf<CommonTableExpr>(level.query->cteList);
        const auto found = std::ranges::find_if(
            all, [&](const CommonTableExpr* each) { return each->ctename == withQuery; });
        return fmt::format("starql_with_{}_{}", level.number, found - all.begin());
    }

    std::string expression(Node* node) { return sparkExpression(node, scope_); }

    std::string column(const Var& column) {
        if (column.varattno <= 0) {
            throw Untranslatable("a whole row or a system column");
        }
        const Level level = levelAbove(column.varlevelsup);
        const RangeTblEntry& entry = rangeEntry(*level.query, column.varno);
        const std::string alias = aliasIn(level, column.varno);
        if (entry.rtekind == RTE_RELATION) {
            const char* name =
                server([&] { return get_attname(entry.relid, column.varattno, false); });
            return fmt::format("{}.{}", alias, scope_.spark->identifier(fromServer(name)));
        }
        const List* behind = versions::expressionsBehind(entry);
        if (behind == NIL) {
            return fmt::format("{}.c{}", alias, column.varattno);
        }
        // What the column stands for is written at the level of its entry.
        const std::vector<Level> all = levels_;
        levels_.resize(all.size() - column.varlevelsup);
        std::string text = expression(static_cast<Node*>(list_nth(behind, column.varattno - 1)));
        levels_ = all;
        return text;
    }

    std::string with(const Query& query) {
        std::vector<std::string> queries;
        for (const CommonTableExpr* each : itemsOf<CommonTableExpr>(query.cteList)) {
            const std::string name = nameIn(levels_.back(), each->ctename);
            queries.push_back(
                fmt::format("{} AS ({})", name, select(*castNode(Query, each->ctequery))));
        }
        return queries.empty() ? "" : fmt::format("WITH {} ", fmt::join(queries, ", "));
    }

    /// Spark would give a branch that lacks a time zone that of its session.
    void refuseImpliedZones(const SetOperationStmt& operation) const {
        for (Node* branch : {operation.larg, operation.rarg}) {
            for (int column = 0; column < list_length(operation.colTypes); ++column) {
                if (list_nth_oid(operation.colTypes, column) == TIMESTAMPTZOID &&
                    typeIn(branch, column) != TIMESTAMPTZOID) {
                    throw Untranslatable("a set operation on times with and without a zone");
                }
            }
        }
    }

    [[nodiscard]] Query& queryOf(Node* leaf) const {
        return *rangeEntry(*levels_.back().query, castNode(RangeTblRef, leaf)->rtindex).subquery;
    }

    [[nodiscard]] Oid typeIn(Node* branch, int column) const {
        if (IsA(branch, SetOperationStmt)) {
            return list_nth_oid(castNode(SetOperationStmt, branch)->colTypes, column);
        }
        Node* value = asNode(outputsOf(queryOf(branch)).at(column)->expr);
        return server([&] { return getBaseType(exprType(value)); });
    }

    std::string setOperation(Node* node) {
        const NestingGuard nesting(depth_, "source");
        if (IsA(node, RangeTblRef)) {
            return select(queryOf(node));
        }
        const SetOperationStmt& operation = *castNode(SetOperationStmt, node);
        refuseImpliedZones(operation);
        const char* keyword = operation.op == SETOP_UNION       ? "UNION"
                              : operation.op == SETOP_INTERSECT ? "INTERSECT"
                                                                : "EXCEPT";
        const std::string left = setOperation(operation.larg);
        return fmt::format("({}) {}{} ({})", left, keyword, operation.all ? " ALL" : "",
                           setOperation(operation.rarg));
    }

    std::string block(const Query& query) {
        sql::Statement statement{.distinct = query.distinctClause != NIL};
        for (const TargetEntry* entry : outputsOf(query)) {
            statement.columns.push_back(
                fmt::format("{} AS c{}", expression(asNode(entry->expr)), entry->resno));
        }
        if (statement.columns.empty()) {
            statement.columns = {"true"};
        }
        for (Node* item : itemsOf<Node>(query.jointree->fromlist)) {
            statement.from.push_back(fromItem(item));
        }
        if (query.jointree->quals != nullptr) {
            statement.where = {expression(query.jointree->quals)};
        }
        for (SortGroupClause* key : itemsOf<SortGroupClause>(query.groupClause)) {
            statement.groupBy.push_back(expression(asNode(entryOf(query, key).expr)));
        }
        return toString(statement) +
               (query.havingQual != nullptr ? " HAVING " + expression(query.havingQual) : "");
    }

    static const TargetEntry& entryOf(const Query& query, SortGroupClause* key) {
        return *server([&] { return get_sortgroupclause_tle(key, query.targetList); });
    }

    /// Without one, the order of the rows does not matter.
    std::string limit(const Query& query) {
        if (query.limitCount == nullptr) {
            return "";
        }
        std::string text;
        for (SortGroupClause* key : itemsOf<SortGroupClause>(query.sortClause)) {
            const TargetEntry& entry = entryOf(query, key);
            checkSortsAlike(asNode(entry.expr));
            const bool descending =
                std::string_view(server([&] { return get_opname(key->sortop); })) == ">";
            text += fmt::format(
                "{} {} {} NULLS {}", text.empty() ? " ORDER BY" : ",",
                entry.resjunk ? expression(asNode(entry.expr)) : fmt::format("c{}", entry.resno),
                descending ? "DESC" : "ASC", key->nulls_first ? "FIRST" : "LAST");
        }
        return fmt::format("{} LIMIT CAST(COALESCE({}, 2147483647) AS integer)", text,
                           expression(query.limitCount));
    }

    std::string fromItem(Node* item) {
        const NestingGuard nesting(depth_, "source");
        if (IsA(item, RangeTblRef)) {
            const int index = castNode(RangeTblRef, item)->rtindex;
            const Level level = levels_.back();
            return fmt::format("{} AS {}", rowsOf(rangeEntry(*level.query, index)),
                               aliasIn(level, index));
        }
        const JoinExpr& join = *castNode(JoinExpr, item);
        const std::string left = fromItem(join.larg);
        const std::string right = fromItem(join.rarg);
        return fmt::format("({} {} {} ON {})", left, keywordOf(join.jointype), right,
                           join.quals != nullptr ? expression(join.quals) : "true");
    }

    std::string rowsOf(const RangeTblEntry& entry) {
        if (entry.lateral) {
            throw Untranslatable("LATERAL");
        }
        switch (entry.rtekind) {
        case RTE_RELATION: return relation(entry);
        case RTE_SUBQUERY: return fmt::format("({})", select(*entry.subquery));
        case RTE_CTE: return nameIn(levelAbove(entry.ctelevelsup), entry.ctename);
        case RTE_VALUES: return values(entry);
        default: throw Untranslatable("a function in FROM");
        }
    }

    [[nodiscard]] std::string relation(const RangeTblEntry& entry) const {
        if (!entry.inh || entry.tablesample != nullptr) {
            throw Untranslatable(entry.inh ? "TABLESAMPLE" : "ONLY");
        }
        const std::string schema =
            fromServer(server([&] { return get_namespace_name(get_rel_namespace(entry.relid)); }));
        const std::string name =
            scope_.spark->identifier(fromServer(server([&] { return get_rel_name(entry.relid); })));
        return schema == "public" ? name : scope_.spark->identifier(schema) + '.' + name;
    }

    std::string values(const RangeTblEntry& entry) {
        std::vector<std::string> rows;
        std::vector<std::string> names;
        for (const List* row : itemsOf<List>(entry.values_lists)) {
            std::vector<std::string> cells;
            names.clear();
            for (Node* cell : itemsOf<Node>(row)) {
                cells.push_back(expression(cell));
                names.push_back(fmt::format("c{}", cells.size()));
            }
            rows.push_back(fmt::format("({})", fmt::join(cells, ", ")));
        }
        return fmt::format("(VALUES {} AS v ({}))", fmt::join(rows, ", "), fmt::join(names, ", "));
    }

    int depth_ = 0;
    int queries_ = 0;
    std::vector<Level> levels_;
    SparkScope scope_;
};

}  // namespace

std::string sparkSelect(const sql::Target& spark, const std::string& select,
                        const std::string& searchPath) {
    const SettingsScope settings;
    std::optional<Span> fault;
    return Writer(spark).select(analyseSource(select, searchPath, fault));
}

}  // namespace starql::pg
