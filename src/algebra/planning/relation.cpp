#include "algebra/planning/relation.hpp"

#include <utility>

#include "base/indexes.hpp"

namespace starql::algebra {

VariableSet Relation::variables() const {
    VariableSet result;
    for (const auto& entry : columns) {
        result.insert(result.end(), entry.first);
    }
    return result;
}

Columns Relation::columnsOf(const VariableSet& wanted) const {
    boost::container::flat_set<std::size_t> result;
    for (const Variable variable : wanted& variables()) {
        result.insert(columns.at(variable));
    }
    return {result.begin(), result.end()};
}

Relation project(Relation relation, const VariableSet& wanted) {
    for (const Variable variable : relation.variables() - wanted) {
        relation.columns.erase(variable);
        relation.distinct = false;
    }
    relation.clocks = relation.clocks & wanted;
    if (relation.point && !wanted.contains(*relation.point)) {
        relation.point.reset();
    }
    if (relation.state && !wanted.contains(*relation.state)) {
        relation.state = std::exchange(relation.point, std::nullopt);
    }
    return relation;
}

Relation renamed(const Relation& relation, const std::vector<Variable>& from,
                 const std::vector<Variable>& to) {
    Relation result = relation;
    result.columns.clear();
    for (std::size_t i = 0; i < from.size(); ++i) {
        result.columns.emplace(to[i], relation.columns.at(from[i]));
    }
    return result;
}

Expression overColumns(Expression expression, const ColumnMap& columns) {
    if (expression.function == Function::Variable) {
        expression.variable = static_cast<Variable>(columns.at(expression.variable));
    }
    for (Expression& operand : expression.operands) {
        operand = overColumns(std::move(operand), columns);
    }
    return expression;
}

ColumnMap renumbered(const ColumnMap& columns, const Columns& kept, std::size_t offset) {
    ColumnMap result;
    for (const auto& [variable, column] : columns) {
        if (const std::size_t index = indexOf(kept, column); index < kept.size()) {
            result.emplace(variable, offset + index);
        }
    }
    return result;
}

void appendNames(std::vector<std::string>& names, const Step& step, const Columns& columns) {
    for (const std::size_t column : columns) {
        names.push_back(step.columns[column]);
    }
}

}  // namespace starql::algebra
