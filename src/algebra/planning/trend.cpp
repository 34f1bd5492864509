#include "algebra/planning/trend.hpp"

#include <algorithm>

#include "rdf/vocabulary.hpp"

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

/// The trend after multiplying or dividing by `factor`, whose sign only a constant reveals.
Trend scaled(Trend trend, const Expression& factor) {
    const rdf::Term& term = factor.constant;
    const bool finite = factor.function == Function::Constant &&
                        (term.datatype == rdf::xsd::integer || term.datatype == rdf::xsd::decimal ||
                         term.datatype == rdf::xsd::doubleFloat) &&
                        term.text.find('N') == std::string::npos;
    if (!finite) {
        return Trend::Unknown;
    }
    return term.text.starts_with('-') ? reversed(trend) : trend;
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

Trend trendOf(const Expression& expression, Variable variable) {
    if (expression.function == Function::Variable) {
        return expression.variable == variable ? Trend::Rising : Trend::Flat;
    }
    std::vector<Trend> trends;
    Trend all = Trend::Flat;
    for (const Expression& operand : expression.operands) {
        all = combined(all, trends.emplace_back(trendOf(operand, variable)));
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

}  // namespace starql::algebra
