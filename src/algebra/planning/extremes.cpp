#include "algebra/planning/extremes.hpp"

#include "algebra/planning/trend.hpp"

namespace starql::algebra {
namespace {

/// The greatest or the least `variable` for each binding of the input's other variables.
Relation extremeOf(StepGraph& graph, const Relation& input, Variable variable, bool greatest) {
    const VariableSet key = input.variables() - VariableSet{variable};
    const Aggregate extreme{greatest ? AggregateFunction::Max : AggregateFunction::Min,
                            {valueOf(variable)}};
    return graph.group(!input.window || input.ordered ? graph.bag(input) : graph.set(input),
                       {.keys = {key.begin(), key.end()}, .outputs = {{variable, extreme}}});
}

}  // namespace

std::optional<Threshold> thresholdOf(const StepGraph& graph, const Relation& rows,
                                     const Relation& partners,
                                     const std::vector<Expression>& conditions) {
    const VariableSet extra = partners.variables() - rows.variables();
    if (conditions.size() != 1 || extra.size() != 1) {
        return std::nullopt;
    }
    const Expression& condition = conditions.front();
    const bool strict = condition.function == Function::Less;
    if ((!strict && condition.function != Function::LessOrEqual) ||
        !comparesOnly(condition, graph.states())) {
        return std::nullopt;
    }
    const Variable earlier = condition.operands[0].variable;
    const Variable later = condition.operands[1].variable;
    if (extra.contains(earlier) == extra.contains(later)) {
        return std::nullopt;
    }
    return extra.contains(later) ? Threshold{earlier, later, true, strict}
                                 : Threshold{later, earlier, false, strict};
}

Relation applyThreshold(StepGraph& graph, const Relation& rows, const Relation& partners,
                        const Threshold& threshold, bool anti) {
    const Relation bounds = extremeOf(graph, partners, threshold.partners, threshold.before);
    ThresholdStep step{.rows = {.kept = rows.columnsOf(rows.variables())},
                       .state = rows.columns.at(threshold.own),
                       .bound = bounds.columns.at(threshold.partners),
                       .before = threshold.before,
                       .strict = threshold.strict,
                       .anti = anti};
    for (const Variable variable : partners.variables() - VariableSet{threshold.partners}) {
        step.rows.key.push_back(rows.columns.at(variable));
        step.boundKey.push_back(bounds.columns.at(variable));
    }
    return graph.threshold(std::move(step), rows, bounds);
}

Relation strongestOf(StepGraph& graph, const Relation& partners, const VariableSet& kept,
                     const std::vector<Expression>& conditions) {
    const Expression condition = call(Function::And, conditions);
    const VariableSet key = partners.variables() & kept;
    const VariableSet tested = (partners.variables() & variablesOf(condition)) - kept;
    if (partners.constant || partners.pinned || tested.size() != 1 ||
        !(key & graph.states()).empty()) {
        return partners;
    }
    const Variable variable = *tested.begin();
    const Trend trend = trendOf(condition, variable);
    // An extreme of a fixpoint's own rows would make it restart.
    if ((trend != Trend::Rising && trend != Trend::Falling) || graph.loops(partners)) {
        return partners;
    }
    const Relation scaled =
        graph.extend(project(partners, key | tested), graph.newVariable("scale"),
                     call(Function::ScaleOf, {valueOf(variable)}));
    Relation strongest =
        project(extremeOf(graph, scaled, variable, trend == Trend::Rising), key | tested);
    strongest.distinct = true;
    strongest.pinned = true;
    return strongest;
}

}  // namespace starql::algebra
