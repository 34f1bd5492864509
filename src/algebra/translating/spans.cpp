#include "algebra/translating/spans.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "algebra/translating/times.hpp"
#include "algebra/translating/windows.hpp"
#include "base/indexes.hpp"

namespace starql::algebra::translating {
namespace {

/// One fact for all that have the same columns and end in one short block of time. It holds in the
/// same windows, since each of them stays until the block has ended. A fact that is too long for
/// that joins only those that end with it.
Relation merged(Draft& draft, const Window& window, const Relation& facts) {
    const Duration length = window.from - window.to;
    const bool instants = facts.oldest() == facts.newest();
    const Duration longest = instants ? 0 : length / 2;
    const std::string block = floorOn({.step = length - longest + 1}, facts.newest());
    const std::string isShort =
        fmt::format("({} - {} <= {})", facts.newest(), facts.oldest(), longest);
    const Row group = instants ? Row{timeAt(block)}
                               : Row{boundTo(Family::Boolean, isShort),
                                     timeAt(fmt::format("CASE WHEN {} THEN {} ELSE {} END", isShort,
                                                        block, facts.newest()))};
    return Select(draft, facts)
        .groupBy(group + facts.columns)
        .give("merged",
              {timeAt(fmt::format("max({})", facts.oldest())),
               timeAt(fmt::format("min({})", facts.newest()))},
              facts.columns);
}

/// Where the spans begin and end, with the change in the number that hold.
void addEdges(Draft& draft, const Pulses& pulses, const Relation& spans, bool left,
              std::vector<Relation>& edges) {
    const Relation full = Select(draft, spans)
                              .where(infix(spans.oldest(), "<=", spans.newest()))
                              .give("spans", spans.times, spans.columns);
    const auto add = [&](const std::string& pulse, const char* change) {
        edges.push_back({full.name,
                         {timeAt(pulse), timeAt(left ? change : "0"), timeAt(left ? "0" : change)},
                         full.columns});
    };
    add(full.oldest(), "1");
    add(shifted(full.newest(), pulses.step()), "-1");
}

}  // namespace

Relation presence(Draft& draft, const Pulses& pulses, const Window& window, const Relation& facts) {
    return spansOf(draft, pulses, window, merged(draft, window, facts));
}

std::optional<Relation> subtracted(Draft& draft, const Pulses& pulses, const JoinStep& step,
                                   const Relation& left, const Relation& right) {
    Columns kept;
    std::ranges::transform(step.left.kept, std::back_inserter(kept),
                           [&](std::size_t column) { return indexOf(step.left.key, column); });
    if (step.type != JoinType::Anti || step.condition || !right.hasSpans ||
        !(left.hasSpans || left.isStatic()) || std::ranges::count(kept, step.left.key.size()) > 0) {
        return std::nullopt;
    }
    const Row lifetime{timeAt(pulses.first()), timeAt(pulses.last())};
    std::vector<Relation> all;
    addEdges(
        draft, pulses,
        {left.name, left.isStatic() ? lifetime : left.times, pick(left.columns, step.left.key)},
        true, all);
    addEdges(draft, pulses, {right.name, right.times, pick(right.columns, step.right.key)}, false,
             all);
    const Relation edges = draft.unite("edges", all);

    const std::string sweep = over(edges.columns, edges.pulse());
    Select counts(draft, edges);
    const auto count = [&](std::size_t side) {
        return counts.add(fmt::format("sum({})", edges.times[side].onlyPart()) + sweep, "count");
    };
    const std::string holds = allOf({infix(count(1), ">", "0"), infix(count(2), "=", "0")});
    const std::string next = counts.add(fmt::format("lead({})", edges.pulse()) + sweep, "next");
    Relation spans =
        Select(draft, counts.give("sweep", {edges.times.front()}, edges.columns))
            .where(holds)
            .where(infix(edges.pulse(), "<", next))
            .give("spans", {edges.times.front(), timeAt(shifted(next, -pulses.step()))},
                  pick(edges.columns, kept));
    spans.hasSpans = true;
    return spans;
}

// A span adds only the pulses that those before it do not cover.
Relation atEachPulse(Draft& draft, const Pulses& pulses, const Relation& spans) {
    const std::string covered =
        fmt::format("max({})", spans.newest()) +
        over(spans.columns, spans.oldest() + " ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING");
    Select fresh(draft, spans);
    const Value first =
        fresh.add(timeAt(later(spans.oldest(), shifted(covered, pulses.step()))), "first");
    return copied(draft, pulses, fresh.give("spans", {first, spans.times.back()}, spans.columns),
                  "presence");
}

}  // namespace starql::algebra::translating
