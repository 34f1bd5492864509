#include "pg/describing/select.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "pg/convert.hpp"
#include "pg/guard.hpp"
#include "pg/scan/column_reader.hpp"

#include "pg/describing/deparse.hpp"
#include "pg/describing/keys.hpp"
#include "pg/describing/streams.hpp"

extern "C" {
#include "access/transam.h"
#include "catalog/pg_class.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
}

namespace starql::pg {
namespace {

std::string equalityClassOf(Node* expression) {
    return pg::equalityClassOf(server([&] { return exprType(expression); }),
                               server([&] { return exprCollation(expression); }));
}

sql::Column columnOf(const TargetEntry& entry) {
    Node* value = asNode(entry.expr);
    return {.name = fromServer(entry.resname),
            .type = columnTypeOf(server([&] { return exprType(value); })),
            .equalityClass = equalityClassOf(value)};
}

bool isBuiltInComparison(Oid operatorId) {
    constexpr std::array<std::string_view, 8> names{"=", "<>", "<", "<=", ">", ">=", "~~", "!~~"};
    return operatorId < FirstNormalObjectId &&
           std::ranges::count(names,
                              std::string_view(server([&] { return get_opname(operatorId); }))) > 0;
}

/// False only if the node itself, its operands aside, fails in all rows or in none.
bool mayFail(Node* node) {
    switch (nodeTag(node)) {
    case T_List:
    case T_Var:
    case T_RelabelType:
    case T_BoolExpr:
    case T_NullTest:
    case T_BooleanTest:
    case T_ArrayExpr: return false;
    case T_OpExpr:
        return !isBuiltInComparison(castNode(OpExpr, node)->opno) &&
               server([&] { return contain_var_clause(node); });
    case T_ScalarArrayOpExpr: return !isBuiltInComparison(castNode(ScalarArrayOpExpr, node)->opno);
    default: return server([&] { return contain_var_clause(node); });
    }
}

/// A node with the query that its column references belong to.
struct Scoped {
    Node* node;
    const Query* query;
};

/// Follows a reference to a column of a join or a subquery down to what computes it.
Scoped definitionOf(Scoped value) {
    while (IsA(value.node, Var) && castNode(Var, value.node)->varattno > 0) {
        const Var& column = *castNode(Var, value.node);
        const RangeTblEntry& entry = rangeEntry(*value.query, column.varno);
        if (entry.rtekind == RTE_JOIN) {
            value.node = static_cast<Node*>(list_nth(entry.joinaliasvars, column.varattno - 1));
        } else if (entry.rtekind == RTE_SUBQUERY) {
            value = {asNode(outputsOf(*entry.subquery).at(column.varattno - 1)->expr),
                     entry.subquery};
        } else {
            break;
        }
    }
    return value;
}

/// Takes an inner join apart. Each step answers false or nothing for what `sql::Select` cannot say.
class JoinReader {
public:
    explicit JoinReader(Relations& relations) : relations_(&relations) {}

    std::optional<sql::Select> read(Query& query) && {
        if (server([&] { return contain_volatile_functions(asNode(&query)); }) ||
            !readFrom(query) || select_.tables.empty() || !readConditions()) {
            return std::nullopt;
        }
        for (const TargetEntry* entry : outputsOf(query)) {
            if (!addOutput(*entry, query)) {
                return std::nullopt;
            }
        }
        return std::move(select_);
    }

private:
    struct Occurrence {
        std::size_t table;
        const DescribedRelation* relation;
    };

    bool readFrom(const Query& query) {
        bool understood = addQuery(query);
        while (understood && !fromItems_.empty()) {
            checkInterrupt();
            const Scoped item = fromItems_.back();
            fromItems_.pop_back();
            understood =
                IsA(item.node, JoinExpr)
                    ? addJoin(*castNode(JoinExpr, item.node), *item.query)
                    : addEntry(rangeEntry(*item.query, castNode(RangeTblRef, item.node)->rtindex));
        }
        return understood;
    }

    bool addQuery(const Query& query) {
        if (!keepsRowsApart(query) || query.hasSubLinks || query.hasTargetSRFs ||
            query.cteList != NIL) {
            return false;
        }
        for (int index = list_length(query.jointree->fromlist); index-- > 0;) {
            fromItems_.push_back(
                {static_cast<Node*>(list_nth(query.jointree->fromlist, index)), &query});
        }
        conditions_.push_back({query.jointree->quals, &query});
        return true;
    }

    bool addJoin(const JoinExpr& join, const Query& query) {
        fromItems_.push_back({join.rarg, &query});
        fromItems_.push_back({join.larg, &query});
        conditions_.push_back({join.quals, &query});
        return join.jointype == JOIN_INNER;
    }

    bool addEntry(const RangeTblEntry& entry) {
        if (entry.rtekind == RTE_SUBQUERY) {
            return !entry.lateral && addQuery(*entry.subquery);
        }
        // ONLY a partitioned table is empty, whatever foreign keys to it promise.
        if (entry.rtekind != RTE_RELATION || entry.tablesample != nullptr ||
            (entry.relkind == RELKIND_PARTITIONED_TABLE && !entry.inh)) {
            return false;
        }
        const DescribedRelation& relation = relations_->describe(entry.relid, !entry.inh);
        occurrences_.emplace(&entry, Occurrence{select_.tables.size(), &relation});
        select_.tables.push_back(relation.table);
        return true;
    }

    bool readConditions() {
        // Conjunctions add their arguments to the list as it is read.
        for (std::size_t next = 0; next < conditions_.size(); ++next) {
            checkInterrupt();
            const Scoped condition = conditions_[next];
            if (is_andclause(condition.node)) {
                for (Node* part : itemsOf<Node>(castNode(BoolExpr, condition.node)->args)) {
                    conditions_.push_back({part, condition.query});
                }
            } else if (condition.node != nullptr && !addEquality(condition) &&
                       !addCondition(condition)) {
                return false;
            }
        }
        return true;
    }

    bool addEquality(Scoped condition) {
        if (!IsA(condition.node, OpExpr)) {
            return false;
        }
        const OpExpr& comparison = *castNode(OpExpr, condition.node);
        if (!isBuiltInEquality(comparison.opno)) {
            return false;
        }
        const std::vector<Node*> operands = itemsOf<Node>(comparison.args);
        const auto left = relabelledColumn({operands.at(0), condition.query});
        const auto right = relabelledColumn({operands.at(1), condition.query});
        if (!left || !right || columnAt(*left).equalityClass.empty() ||
            columnAt(*left).equalityClass != columnAt(*right).equalityClass) {
            return false;
        }
        select_.equalities.emplace_back(*left, *right);
        return true;
    }

    bool addCondition(Scoped condition) {
        auto expression = expressionOf(condition);
        if (expression) {
            expression->mayFail = std::ranges::any_of(nodesOf(condition.node), mayFail);
            select_.conditions.push_back(std::move(*expression));
        }
        return expression.has_value();
    }

    bool addOutput(const TargetEntry& entry, const Query& query) {
        const Scoped value = definitionOf({asNode(entry.expr), &query});
        if (const auto column = relabelledColumn(value)) {
            sql::Output output{.column = columnAt(*column), .value = sql::plainColumn(*column)};
            output.column.name = fromServer(entry.resname);
            select_.outputs.push_back(std::move(output));
            return true;
        }
        auto expression = expressionOf(value);
        if (expression) {
            select_.outputs.push_back({.column = columnOf(entry), .value = std::move(*expression)});
            select_.outputs.back().column.notNull =
                IsA(value.node, Const) && !castNode(Const, value.node)->constisnull;
        }
        return expression.has_value();
    }

    [[nodiscard]] const sql::Column& columnAt(sql::ColumnRef column) const {
        return select_.tables[column.table]->columns[column.column];
    }

    /// The table's column that a value is. Whole rows and system columns are none.
    [[nodiscard]] std::optional<sql::ColumnRef> tableColumn(Scoped value) const {
        value = definitionOf(value);
        if (!IsA(value.node, Var) || castNode(Var, value.node)->varattno <= 0) {
            return std::nullopt;
        }
        const Var& column = *castNode(Var, value.node);
        const Occurrence& occurrence = occurrences_.at(&rangeEntry(*value.query, column.varno));
        return sql::ColumnRef{occurrence.table, occurrence.relation->column(column.varattno)};
    }

    /// The same, looking through a cast that changes nothing, such as from `varchar` to `text`.
    [[nodiscard]] std::optional<sql::ColumnRef> relabelledColumn(Scoped value) const {
        if (!IsA(value.node, RelabelType)) {
            return tableColumn(value);
        }
        const auto column =
            tableColumn({asNode(castNode(RelabelType, value.node)->arg), value.query});
        const bool unchanged = column && !columnAt(*column).equalityClass.empty() &&
                               columnAt(*column).equalityClass == equalityClassOf(value.node);
        return unchanged ? column : std::nullopt;
    }

    /// A subquery's computed outputs are not put into larger expressions: nested, they could double
    /// the text at each level.
    [[nodiscard]] std::optional<sql::Expression> expressionOf(Scoped value) const {
        DeparsedExpression deparsed = deparseExpression(value.node);
        sql::Expression expression{.fixed = std::move(deparsed.fixed)};
        for (Var* reference : deparsed.columns) {
            const auto column = tableColumn({asNode(reference), value.query});
            if (!column) {
                return std::nullopt;
            }
            expression.columns.push_back(*column);
        }
        return expression;
    }

    Relations* relations_;
    std::vector<Scoped> fromItems_;
    std::vector<Scoped> conditions_;
    std::map<const RangeTblEntry*, Occurrence> occurrences_;
    sql::Select select_;
};

/// A subquery may repeat the name of a column, but a table may not.
void makeNamesUnique(sql::Table& table) {
    std::set<std::string> seen;
    const auto isNew = [&](const sql::Column& column) { return seen.insert(column.name).second; };
    if (std::ranges::all_of(table.columns, isNew)) {
        return;
    }
    std::vector<std::string> names;
    for (sql::Column& column : table.columns) {
        column.name = names.emplace_back(fmt::format("c{}", names.size() + 1));
    }
    table.subquery =
        fmt::format("SELECT * FROM ({}) AS source ({})", table.subquery, fmt::join(names, ", "));
}

sql::Select opaqueSelect(Query& query, Relations& relations) {
    sql::Table table{.subquery = deparseQuery(query), .keys = keysOfQuery(query, relations)};
    sql::Select select;
    for (const TargetEntry* entry : outputsOf(query)) {
        const sql::ColumnRef column{.table = 0, .column = table.columns.size()};
        table.columns.push_back(columnOf(*entry));
        select.outputs.push_back({table.columns.back(), sql::plainColumn(column)});
    }
    makeNamesUnique(table);
    select.tables.push_back(std::make_shared<const sql::Table>(std::move(table)));
    return select;
}

}  // namespace

sql::Select describeSelect(Query& query, Relations& relations) {
    auto select = JoinReader(relations).read(query);
    return select ? std::move(*select) : opaqueSelect(query, relations);
}

}  // namespace starql::pg
