#include "algebra/advice/mismatches.hpp"

#include <array>

#include "algebra/typing.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::advice {
namespace {

/// Values compare only with those of their own family.
struct Family {
    Kinds kinds;
    std::string_view name;
};

constexpr std::array<Family, 6> families{{
    {kind::exact | kind::floating, "a number"},
    {kind::boolean, "a boolean"},
    {kind::dateTime, "an instant"},
    {kind::date, "a date"},
    {kind::duration, "a duration"},
    {kind::otherText, "a string or other term"},
}};

bool compare(Kinds left, Kinds right) {
    return std::ranges::any_of(families, [&](const Family& family) {
        return (family.kinds & left) != 0 && (family.kinds & right) != 0;
    });
}

std::string_view nameOf(Kinds kinds) {
    return std::ranges::find_if(families,
                                [&](const Family& family) { return (family.kinds & kinds) != 0; })
        ->name;
}

std::string hintFor(Kinds kinds) {
    if ((kinds & (kind::dateTime | kind::duration)) != 0) {
        return "Subtracting two instants gives a number of seconds. An instant is written as "
               "\"2024-03-01T00:00:00Z\"^^xsd:dateTime, and in params as a term object.";
    }
    return "Check the datatypes in the mappings. Quotes make a string of a number, in a query as "
           "in params.";
}

std::optional<Diagnostic> mismatchIn(const Expression& expression,
                                     const KindsByVariable& bindings) {
    checkInterrupt();
    for (const Expression& operand : expression.operands) {
        if (std::optional<Diagnostic> inner = mismatchIn(operand, bindings)) {
            return inner;
        }
    }
    if (expression.operands.empty()) {
        return std::nullopt;
    }
    const Kinds left = kindsOf(expression.operands.front(), bindings);
    const Kinds right = kindsOf(expression.operands.back(), bindings);
    if (left == 0 || right == 0) {
        return std::nullopt;
    }
    // In SPARQL, `!=` holds between some families and fails between others.
    const bool foregone =
        expression.function != Function::NotEqual || expression.logic == Logic::TwoValued;
    if (isComparison(expression.function) && foregone && !compare(left, right)) {
        return Diagnostic{
            .message = fmt::format("comparison of {} with {} {} holds", nameOf(left), nameOf(right),
                                   expression.function == Function::NotEqual ? "always" : "never"),
            .hint = hintFor(left | right)};
    }
    if (kindsOf(expression, bindings) == 0) {
        return Diagnostic{.message = fmt::format("arithmetic on {}{}{} never gives a value",
                                                 nameOf(left), left == right ? "" : " and ",
                                                 left == right ? "" : nameOf(right)),
                          .hint = hintFor(left | right)};
    }
    return std::nullopt;
}

}  // namespace

Warnings findMismatches(const Script& script) {
    Warnings warnings;
    inferKinds(script, [&](const Filter& filter, const KindsByVariable& bindings) {
        if (std::optional<Diagnostic> mismatch = mismatchIn(filter.condition, bindings)) {
            mismatch->span = filter.span;
            warnings.push_back(std::move(*mismatch));
        }
    });
    return warnings;
}

}  // namespace starql::algebra::advice
