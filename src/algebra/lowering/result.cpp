#include "algebra/lowering/result.hpp"

#include "algebra/lowering/functions.hpp"
#include "mapping/inference.hpp"

namespace starql::algebra::lowering {
namespace {

constexpr std::size_t maxColumns = 1000;

Node instanceOf(const rdf::TriplePattern& triple, const std::vector<ResultColumn>& columns,
                const VariableSet& uncertain) {
    Node join{.operation = Join{}};
    std::vector<Expression> checks;
    for (std::size_t place = 0; place < columns.size(); ++place) {
        const Expression value = valueOf(*mapping::placesOf(triple).at(place));
        const bool constant = value.function == Function::Constant;
        if (!constant && uncertain.contains(value.variable)) {
            checks.push_back(call(Function::Bound, {value}));
        }
        if (place != mapping::objectPlace &&
            (!constant || value.constant.kind != rdf::TermKind::Iri)) {
            checks.push_back(place == mapping::predicatePlace
                                 ? isIri(value)
                                 : call(Function::Not, {call(Function::IsLiteral, {value})}));
        }
        join.inputs.push_back({.operation = Bind{columns[place].variable, value}});
    }
    for (Expression& check : checks) {
        join.inputs.push_back({.operation = Filter{std::move(check)}});
    }
    return join;
}

}  // namespace

void checkRoom(std::size_t size, std::string_view what, Span span) {
    if (size >= maxColumns) {
        throw Error(ErrorCode::LimitExceeded, "query has more than {} {}", maxColumns, what)
            .at(span);
    }
}

std::vector<Variable> variablesIn(const std::vector<ResultColumn>& columns) {
    std::vector<Variable> variables;
    std::ranges::transform(columns, std::back_inserter(variables), &ResultColumn::variable);
    return variables;
}

Node construction(const std::vector<rdf::TriplePattern>& triples,
                  const std::vector<ResultColumn>& columns, const VariableSet& uncertain) {
    Node all{.operation = Union{}};
    for (const rdf::TriplePattern& triple : triples) {
        all.inputs.push_back(instanceOf(triple, columns, uncertain));
    }
    return all;
}

}  // namespace starql::algebra::lowering
