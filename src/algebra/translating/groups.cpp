#include "algebra/translating/groups.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "algebra/translating/aggregates.hpp"
#include "algebra/translating/expressions.hpp"
#include "algebra/translating/joins.hpp"
#include "algebra/translating/numbers.hpp"
#include "algebra/translating/terms.hpp"
#include "algebra/translating/times.hpp"
#include "base/indexes.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::algebra::translating {
namespace {

/// A step's input, reduced to what it uses. The columns of `rows` are the keys.
struct Inputs {
    Relation rows;
    std::vector<Row> arguments;  ///< By aggregate.

    /// Ends a query over `rows` that keeps the keys and the arguments.
    void passThrough(Select& select, std::string_view stem, const Row& times) {
        for (Row& own : arguments) {
            own = select.add(std::move(own));
        }
        rows = select.give(stem, times, rows.columns);
    }
};

Inputs inputsOf(Draft& draft, const GroupStep& step, const Relation& rows) {
    Inputs inputs{.rows = {rows.name, rows.times, pick(rows.columns, step.keys)}};
    for (const Aggregate& aggregate : step.aggregates) {
        Row& arguments = inputs.arguments.emplace_back();
        for (const Expression& argument : aggregate.arguments) {
            arguments.push_back(evaluated(draft.target(), argument, rows.columns));
        }
    }
    Select select(draft, rows);
    inputs.passThrough(select, "arguments", rows.times);
    return inputs;
}

bool dropsRepeats(const Aggregate& aggregate) {
    return aggregate.distinct && !isExtreme(aggregate.function);
}

bool isMedian(const Aggregate& aggregate) {
    return aggregate.function == AggregateFunction::Median;
}

/// Whether a row is the first of its group with these arguments.
std::string isFirst(const Target& /*target*/, Select& select, const Row& group,
                    const Row& arguments) {
    return infix(select.add("row_number()" + over(group + arguments, "1"), "place"), "=", "1");
}

/// Whether a row has one of the middle two numbers of its group, or no number, which spoils it.
std::string isMiddle(const Target& target, Select& select, const Row& group, const Row& arguments) {
    const std::string number = asNumber(target, arguments.front(), Family::Double);
    const std::vector<std::string> order = orderOf(target, arguments.front());
    const std::string place =
        select.add("row_number()" +
                       over(group, fmt::format("{} NULLS LAST", fmt::join(order, " NULLS LAST, "))),
                   "place");
    const std::string count =
        select.add(fmt::format("count({})", number) + over(group, ""), "count");
    return fmt::format("(2 * {0} BETWEEN {1} AND {1} + 2 OR {0} > {1})", place, count);
}

/// Unbinds the arguments of the aggregates that `applies` picks, in the rows that do not `count`.
template <typename Count>
void mask(Draft& draft, const GroupStep& step, Inputs& inputs, bool (*applies)(const Aggregate&),
          Count counts) {
    if (std::ranges::none_of(step.aggregates, applies)) {
        return;
    }
    const Row group = inputs.rows.times + inputs.rows.columns;
    Select select(draft, inputs.rows);
    std::vector<std::string> conditions;
    for (const Aggregate& aggregate : step.aggregates) {
        const Row& arguments = inputs.arguments[conditions.size()];
        conditions.push_back(applies(aggregate) ? counts(draft.target(), select, group, arguments)
                                                : std::string(always));
    }
    inputs.passThrough(select, "places", inputs.rows.times);
    for (std::size_t i = 0; i < conditions.size(); ++i) {
        for (Value& argument : inputs.arguments[i]) {
            argument = provided(conditions[i], std::move(argument));
        }
    }
}

/// Over the columns that `collect` makes.
Row resultsOf(const Target& target, const GroupStep& step, const Inputs& inputs,
              const Collect& collect, const Origins& origins) {
    Row results;
    for (const Aggregate& aggregate : step.aggregates) {
        results.push_back(limited(aggregated(target, aggregate.function,
                                             inputs.arguments[results.size()], collect, origins)));
    }
    return results;
}

/// Of two staggered grids with steps of two frames, one has no point within the frame that ends at
/// `place`.
std::vector<Origin> originsOfFrames(Select& totals, const std::string& place, Duration length) {
    const Grid even{.step = 2 * (length + 1)};
    const Grid odd{.origin = length + 1, .step = even.step};
    const std::string fits =
        totals.add(infix(floorOn(even, place, -length), "=", floorOn(even, place)), "even");
    return {{floorOn(even, place), fits}, {floorOn(odd, place), negation(fits)}};
}

/// Adds the one row of each pulse that has none, if the step asks for it.
Relation completed(Draft& draft, Pulses& pulses, const GroupStep& step, const Relation& groups) {
    if (!step.keepsEmpty) {
        return groups;
    }
    Row ofNothing;
    for (const auto& [function, arguments, distinct, separator] : step.aggregates) {
        const bool zero =
            function == AggregateFunction::Count || function == AggregateFunction::Sum;
        ofNothing.push_back(zero ? constantOf(draft.target(), rdf::literal("0", rdf::xsd::integer))
                                 : Value());
    }
    const JoinStep unless{.type = JoinType::Anti, .left = {.kept = indexesBelow(ofNothing.size())}};
    return draft.unite(
        "group", {groups, joined(draft, pulses, unless, draft.table({ofNothing}, ofNothing.size()),
                                 groups)});
}

}  // namespace

Relation grouped(Draft& draft, Pulses& pulses, const GroupStep& step, const Relation& rows) {
    Inputs inputs = inputsOf(draft, step, rows);
    mask(draft, step, inputs, dropsRepeats, isFirst);
    mask(draft, step, inputs, isMedian, isMiddle);

    Select totals(draft, inputs.rows);
    const auto collect = [&](std::string_view function, const std::vector<std::string>& operands) {
        return totals.add(fmt::format("{}({})", function, fmt::join(operands, ", ")), function);
    };
    const Row results = resultsOf(draft.target(), step, inputs, collect, [&] {
        return std::vector<Origin>{{inputs.rows.isStatic() ? "0" : inputs.rows.pulse()}};
    });
    const Row& times = inputs.rows.times;
    const Row& keys = inputs.rows.columns;
    // With nothing to group by, SQL makes a row of an empty input too.
    const std::string occurs = partsOf(times + keys).empty()
                                   ? infix(totals.add("count(*)", "count"), ">", "0")
                                   : std::string(always);
    Select groups(draft, totals.groupBy(times + keys).give("totals", times, keys));
    return completed(draft, pulses, step,
                     groups.where(occurs).give("group", times, keys + results));
}

bool slides(const GroupStep& step) {
    return step.fifo && std::ranges::none_of(step.aggregates, dropsRepeats) &&
           std::ranges::none_of(step.aggregates, isMedian);
}

// A frame ends at a row, so each pulse of a key needs one at the end of its window. The key's
// newest fact there supplies it: it is that row if it lies just there, and otherwise adds an empty
// one.
Relation slidingGroups(Draft& draft, Pulses& pulses, const GroupStep& step, const Window& window,
                       const Relation& facts) {
    Inputs inputs = inputsOf(draft, step, facts);
    const std::string time = inputs.rows.oldest();

    Select turns(draft, inputs.rows);
    const std::string entering = pulses.entering(window, time);
    const std::string successor =
        fmt::format("lead({})", entering) + over(inputs.rows.columns, time);
    const Value first = turns.add(timeAt(entering), "first");
    const Value last = turns.add(
        timeAt(earlier(pulses.leaving(window, time), shifted(successor, -pulses.step()))), "last");
    inputs.passThrough(turns, "turns", {timeAt(time), first, last});

    // The fact itself goes by its first pulse, or else by the one before.
    const std::string own =
        fmt::format("CASE WHEN {} = {} THEN {} ELSE {} END", pulses.endOf(window, first.onlyPart()),
                    time, first.onlyPart(), shifted(first.onlyPart(), -pulses.step()));
    Select marks(draft, inputs.rows);
    const Value pulse = marks.add(pulses.between(own, later(own, last.onlyPart())), "pulse");
    const std::string isFact = infix(pulse.onlyPart(), "=", marks.add(own, "own"));
    inputs.passThrough(marks, "marks", inputs.rows.times);

    Select places(draft, inputs.rows);
    const Value fact = places.add(boundTo(Family::Boolean, isFact), "fact");
    const Value place =
        places.add(timeAt(fmt::format("CASE WHEN {} THEN {} ELSE {} END", isFact, time,
                                      pulses.endOf(window, pulse.onlyPart()))),
                   "place");
    const Value due =
        places.add(boundTo(Family::Boolean, fmt::format("({} BETWEEN {} AND {})", pulse.onlyPart(),
                                                        first.onlyPart(), last.onlyPart())),
                   "due");
    inputs.passThrough(places, "places", {pulse});

    const Row& keys = inputs.rows.columns;
    const Duration length = window.from - window.to;
    const std::string frame = over(
        keys,
        fmt::format("{} RANGE BETWEEN {} PRECEDING AND CURRENT ROW", place.onlyPart(), length));
    Select totals(draft, inputs.rows);
    const auto collect = [&](std::string_view function, std::vector<std::string> operands) {
        operands.front() = provided(fact.onlyPart(), operands.front());
        return totals.add(fmt::format("{}({}){}", function, fmt::join(operands, ", "), frame),
                          function);
    };
    const Row results = resultsOf(draft.target(), step, inputs, collect, [&] {
        return originsOfFrames(totals, place.onlyPart(), length);
    });
    Select groups(draft, totals.give("totals", {pulse, due}, keys));
    return completed(draft, pulses, step,
                     groups.where(due.onlyPart()).give("group", {pulse}, keys + results));
}

}  // namespace starql::algebra::translating
