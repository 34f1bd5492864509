#include "algebra/planning/positions.hpp"

#include "algebra/plan.hpp"
#include "algebra/variables.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::algebra {
namespace {

/// How an expression reacts when the same number is added to all positions.
struct Shift {
    int factor = 0;         ///< It grows by that number times this.
    bool integral = false;  ///< It is an integer, so that adding to it is exact.
};

/// None if the reaction is not that simple.
std::optional<Shift> shiftOf(const Expression& expression, const VariableSet& positions) {
    if (expression.function == Function::Variable) {
        return positions.contains(expression.variable) ? Shift{1, true} : Shift{};
    }
    if (expression.function == Function::Constant) {
        return Shift{0, expression.constant.datatype == rdf::xsd::integer};
    }
    std::vector<Shift> shifts;
    for (const Expression& operand : expression.operands) {
        const std::optional<Shift> shift = shiftOf(operand, positions);
        if (!shift) {
            return std::nullopt;
        }
        shifts.push_back(*shift);
    }
    if (std::ranges::all_of(shifts, &Shift::integral)) {
        if (expression.function == Function::Add) {
            return Shift{shifts[0].factor + shifts[1].factor, true};
        }
        if (expression.function == Function::Subtract) {
            return Shift{shifts[0].factor - shifts[1].factor, true};
        }
        if (isComparison(expression.function) && shifts[0].factor == shifts[1].factor) {
            return Shift{};
        }
    }
    const bool still = std::ranges::all_of(shifts, [](Shift each) { return each.factor == 0; });
    return still ? std::optional(Shift{}) : std::nullopt;
}

bool ignoresShift(const Expression& expression, const VariableSet& positions) {
    const std::optional<Shift> shift = shiftOf(expression, positions);
    return shift && shift->factor == 0;
}

/// The least and the greatest position are positions too, and are checked where they are used.
bool ignoresShift(const GroupOutput& output, const VariableSet& positions) {
    using enum AggregateFunction;
    const AggregateFunction function = output.aggregate.function;
    const bool relative = function == Count || function == Variance || function == StdDev ||
                          function == Corr || function == Slope;
    return positions.contains(output.variable) ||
           std::ranges::all_of(output.aggregate.arguments, [&](const Expression& argument) {
               return relative ? shiftOf(argument, positions).has_value()
                               : ignoresShift(argument, positions);
           });
}

bool ignoresShift(const Node& node, const VariableSet& positions) {
    const auto ignores = [&](const auto& part) { return ignoresShift(part, positions); };
    if (const auto* filter = node.as<Filter>()) {
        return ignores(filter->condition);
    }
    if (const auto* bind = node.as<Bind>()) {
        return ignores(bind->value);
    }
    const auto* group = node.as<Group>();
    return (group == nullptr || std::ranges::all_of(group->outputs, ignores)) &&
           std::ranges::all_of(node.inputs, ignores);
}

}  // namespace

bool countsStatesRelatively(const Query& query) {
    // With several windows or with buckets, states can appear and vanish in the middle.
    for (std::size_t source = 0; source < query.sources.size(); ++source) {
        if (windowOf(query.sources, source) != 0) {
            return false;
        }
    }
    const VariableSet positions = positionsIn(query.root);
    return !query.timing.buckets && ignoresShift(query.root, positions) &&
           std::ranges::none_of(query.columns, [&](const ResultColumn& column) {
               return positions.contains(column.variable);
           });
}

}  // namespace starql::algebra
