#include "algebra/planning/trend.hpp"

#include <algorithm>
#include <cmath>

#include "rdf/vocabulary.hpp"
#include "rdf/xsd.hpp"

namespace starql::algebra {
namespace {

Trend reversed(Trend trend) {
    switch (trend) {
    case Trend::Rising: return Trend::Falling;
    case Trend::Falling: return Trend::Rising;
    default: return trend;
    }
}

Trend combined(Trend one, Trend other) {
    if (one == Trend::Flat || one == other) {
        return other;
    }
    return other == Trend::Flat ? one : Trend::Unknown;
}

std::optional<double> numberOf(const Expression& expression) {
    const rdf::Term& term = expression.constant;
    return expression.function == Function::Constant &&
                   rdf::isNumeric(rdf::datatypeOf(term.datatype))
               ? rdf::parseDouble(term.text)
               : std::nullopt;
}

/// The trend after multiplying or dividing by `factor`, whose sign only a constant reveals.
Trend scaled(Trend trend, const Expression& factor) {
    const std::optional<double> number = numberOf(factor);
    if (!number || !std::isnormal(*number)) {
        return Trend::Unknown;
    }
    return *number < 0 ? reversed(trend) : trend;
}

/// The most that constants magnify an operand by.
double magnificationOf(const Expression& expression) {
    double most = 1;
    for (const Expression& operand : expression.operands) {
        most = std::max(most, magnificationOf(operand));
    }
    if (expression.function == Function::Multiply) {
        for (const Expression& operand : expression.operands) {
            most *= std::max(1.0, std::abs(numberOf(operand).value_or(1)));
        }
    } else if (expression.function == Function::Divide) {
        most *= std::max(1.0, 1 / std::abs(numberOf(expression.operands[1]).value_or(1)));
    }
    return most;
}

bool isConnective(Function function) {
    return function == Function::And || function == Function::Or || function == Function::Not;
}

/// No trend survives the step from a value to its truth, where only zero is false, or the step
/// back, where an error has no place in the order.
Trend usedAs(bool condition, const Expression& expression, Trend trend) {
    const bool isCondition = isComparison(expression.function) || isConnective(expression.function);
    return trend == Trend::Flat || isCondition == condition ? trend : Trend::Unknown;
}

/// As if nothing overflowed.
Trend exactTrendOf(const Expression& expression, Variable variable) {
    if (expression.function == Function::Variable) {
        return expression.variable == variable ? Trend::Rising : Trend::Flat;
    }
    std::vector<Trend> trends;
    Trend all = Trend::Flat;
    for (const Expression& operand : expression.operands) {
        trends.push_back(
            usedAs(isConnective(expression.function), operand, exactTrendOf(operand, variable)));
        all = combined(all, trends.back());
    }
    if (all == Trend::Flat) {
        return all;
    }
    switch (expression.function) {
    case Function::TimeOf:
    case Function::Add:
    case Function::And:
    case Function::Or: return all;
    case Function::Not: return reversed(all);
    case Function::Subtract:
    case Function::Greater:
    case Function::GreaterOrEqual: return combined(trends[0], reversed(trends[1]));
    case Function::Less:
    case Function::LessOrEqual: return combined(reversed(trends[0]), trends[1]);
    case Function::Multiply:
        return scaled(all, expression.operands[trends[0] == Trend::Flat ? 0 : 1]);
    case Function::Divide: return scaled(all, expression.operands[1]);
    default: return Trend::Unknown;
    }
}

}  // namespace

std::vector<Expression> disjunctsOf(const Expression& condition) {
    if (condition.function == Function::Or) {
        return condition.operands;
    }
    const bool negated = condition.function == Function::Not;
    const Expression& comparison = negated ? condition.operands.front() : condition;
    const Function function = comparison.function;
    const bool less = function == Function::Less || function == Function::LessOrEqual;
    const std::size_t large = less != negated ? 1 : 0;
    if ((!less && function != Function::Greater && function != Function::GreaterOrEqual) ||
        comparison.operands[large].function != Function::Abs) {
        return {condition};
    }
    std::vector<Expression> disjuncts;
    // Arithmetic on both sides, so that each fails for what is no number, as ABS does.
    for (const Function sign : {Function::Add, Function::Subtract}) {
        Expression side = comparison;
        side.operands[large] = call(sign, {valueOf(rdf::literal("0", rdf::xsd::integer)),
                                           comparison.operands[large].operands.front()});
        disjuncts.push_back(negated ? call(Function::Not, {std::move(side)}) : std::move(side));
    }
    return disjuncts;
}

Trend trendOf(const Expression& condition, Variable variable) {
    constexpr double maxMagnification = 1e9;
    const Trend trend = usedAs(true, condition, exactTrendOf(condition, variable));
    return trend == Trend::Flat || magnificationOf(condition) <= maxMagnification ? trend
                                                                                  : Trend::Unknown;
}

}  // namespace starql::algebra
