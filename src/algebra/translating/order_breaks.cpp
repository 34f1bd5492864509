#include "algebra/translating/order_breaks.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "algebra/translating/comparisons.hpp"
#include "algebra/translating/numbers.hpp"

namespace starql::algebra::translating {
namespace {

/// `earlier comparison later`, or its negation, which a NaN on either side meets.
struct Break {
    Function comparison = Function::Less;
    bool negated = false;

    /// Whether it is the great values of the earlier state that meet it.
    [[nodiscard]] bool falls() const {
        return (comparison == Function::Greater || comparison == Function::GreaterOrEqual) !=
               negated;
    }
};

/// Those of which one holds exactly when the condition does, over the columns 0 and 1. None if it
/// is of another kind.
std::vector<Break> breaksOf(const Expression& condition) {
    const bool negated = condition.function == Function::Not;
    const Expression& test = negated ? condition.operands.front() : condition;
    const std::vector<Expression> inOrder{valueOf(Variable{0}), valueOf(Variable{1})};
    if (!isComparison(test.function) || !std::ranges::is_permutation(test.operands, inOrder)) {
        return {};
    }
    if (test.function != Function::Equal && test.function != Function::NotEqual) {
        return {{test.operands == inOrder ? test.function : converseOf(test.function), negated}};
    }
    if (negated != (test.function == Function::Equal)) {
        return {};
    }
    return {{Function::LessOrEqual, true}, {Function::GreaterOrEqual, true}};
}

bool comparesTwoStates(const ChainStep& step) {
    const ChainLink& first = step.links.front();
    const ChainLink& last = step.links.back();
    return step.bestOnly && step.links.size() == 2 && step.tracks.size() == 1 &&
           step.tracks.front().kept.size() == 1 && first.strict && first.gaps.empty() &&
           first.reach.empty() && first.conditions.size() == 1 && last.conditions.empty();
}

/// NaN aside, any two of its terms can be compared.
bool isOrdered(const Value& value) {
    return hasType(value, &TermType::isNumber) == always ||
           (value.isSimple() && value.parts.begin()->first.isOrdered());
}

/// The last fact of a state meets the first of the next, so those must be the likeliest to break
/// the order. A NaN is left out, or if it does break it, put at both ends.
Relation breaksIn(Draft& draft, const Break& sought, const Relation& facts) {
    const Target& target = draft.target();
    const std::string nan = definitely(isNaN(target, facts.columns.front()));
    Relation rows = facts;
    std::vector<std::string> order;
    if (nan != never && sought.negated) {
        const auto at = [&](const std::string& from, const std::string& end) {
            return Relation{from, {facts.times.front(), timeAt(end)}, facts.columns};
        };
        rows = draft.unite(
            "ends",
            {at(facts.name, fmt::format("CASE WHEN {} THEN 1 ELSE 0 END", nan)),
             at(Select(draft, facts).where(nan).give("nan", facts.times, facts.columns).name,
                "-1")});
        order.push_back(rows.newest());
    } else if (nan != never) {
        rows =
            Select(draft, facts).where(negation(nan)).give("numbers", facts.times, facts.columns);
    }
    const Value& value = rows.columns.front();
    const Row key(rows.columns.begin() + 1, rows.columns.end());
    order.insert(order.begin(), rows.oldest());
    for (const std::string& part : orderOf(target, value)) {
        order.push_back(sought.falls() ? part : part + " DESC");
    }

    Select neighbours(draft, rows);
    const auto previous = [&](Value own) {
        for (auto& [type, sql] : own.parts) {
            sql = fmt::format("lag({})", sql) + over(key, fmt::to_string(fmt::join(order, ", ")));
        }
        return neighbours.add(std::move(own), "previous");
    };
    const Row times{previous(rows.times.front()), rows.times.front()};
    const std::string test =
        definitely(compared(target, sought.comparison, previous(value), value));
    return Select(draft, neighbours.give("neighbours", times, rows.columns))
        .where(infix(times.front().onlyPart(), "<", rows.oldest()))
        .where(sought.negated ? negation(test) : test)
        .give("chain", times, key);
}

}  // namespace

std::optional<Relation> orderBreaks(Draft& draft, const ChainStep& step, const Relation& facts) {
    if (!comparesTwoStates(step)) {
        return std::nullopt;
    }
    const auto& [key, kept] = step.tracks.front();
    const Relation own{facts.name, facts.times,
                       pick(facts.columns, kept) + pick(facts.columns, key)};
    const std::vector<Break> breaks = breaksOf(step.links.front().conditions.front());
    if (breaks.empty() || !isOrdered(own.columns.front())) {
        return std::nullopt;
    }
    std::vector<Relation> matches;
    for (const Break& each : breaks) {
        Relation& found = matches.emplace_back(breaksIn(draft, each, own));
        // The columns of a chain begin with those of its two links.
        found.columns = pick(Row(2) + found.columns, step.outputs);
    }
    return matches.size() == 1 ? matches.front() : draft.unite("chain", matches);
}

}  // namespace starql::algebra::translating
