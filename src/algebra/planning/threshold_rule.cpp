#include "algebra/planning/threshold_rule.hpp"

namespace starql::algebra {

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
    const VariableSet key = partners.variables() - VariableSet{threshold.partners};
    const Aggregate extreme{threshold.before ? AggregateFunction::Max : AggregateFunction::Min,
                            {valueOf(threshold.partners)}};
    const bool repeatsAreCheap = !partners.window || partners.ordered;
    const Relation bounds =
        graph.group(repeatsAreCheap ? graph.bag(partners) : graph.set(partners),
                    {.keys = {key.begin(), key.end()}, .outputs = {{threshold.partners, extreme}}});
    ThresholdStep step{.rows = {.kept = rows.columnsOf(rows.variables())},
                       .state = rows.columns.at(threshold.own),
                       .bound = bounds.columns.at(threshold.partners),
                       .before = threshold.before,
                       .strict = threshold.strict,
                       .anti = anti};
    for (const Variable variable : key) {
        step.rows.key.push_back(rows.columns.at(variable));
        step.boundKey.push_back(bounds.columns.at(variable));
    }
    return graph.threshold(std::move(step), rows, bounds);
}

}  // namespace starql::algebra
