#include "algebra/translating/windows.hpp"

#include <fmt/format.h>

#include "algebra/translating/times.hpp"

namespace starql::algebra::translating {
namespace {

/// The rows with the first and the last pulse at which they hold, in place of their times.
Relation spansOf(Draft& draft, const Pulses& pulses, const Window& window, const Relation& facts) {
    Select spans(draft, facts);
    return spans.give("spans",
                      {spans.add(timeAt(pulses.entering(window, facts.newest())), "first"),
                       spans.add(timeAt(pulses.leaving(window, facts.oldest())), "last")},
                      facts.columns);
}

Relation pulsesOf(Draft& draft, const Pulses& pulses, const Relation& spans,
                  std::string_view stem) {
    Select rows(draft, spans);
    return rows.give(stem, {rows.add(pulses.between(spans.oldest(), spans.newest()), "pulse")},
                     spans.columns);
}

}  // namespace

Relation factsOf(Draft& draft, const WindowStep& step, const Relation& input) {
    const Row columns = pick(input.columns, step.columns);
    return step.state ? Select(draft, input).distinct().give("facts", input.times, columns)
                      : Relation{input.name, input.times, columns};
}

Relation windowed(Draft& draft, const Pulses& pulses, const Window& window, const Relation& facts) {
    return pulsesOf(draft, pulses, spansOf(draft, pulses, window, facts), "window");
}

Relation presence(Draft& draft, const Pulses& pulses, const Window& window, const Relation& facts) {
    const Relation spans = spansOf(draft, pulses, window, facts);
    const std::string covered =
        fmt::format("max({})", spans.newest()) +
        over(spans.columns, spans.oldest() + " ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING");
    Select fresh(draft, spans);
    const Value first =
        fresh.add(timeAt(later(spans.oldest(), shifted(covered, pulses.step()))), "first");
    return pulsesOf(draft, pulses, fresh.give("spans", {first, spans.times.back()}, spans.columns),
                    "presence");
}

}  // namespace starql::algebra::translating
