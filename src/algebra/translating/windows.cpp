#include "algebra/translating/windows.hpp"

namespace starql::algebra::translating {

Relation factsOf(Draft& draft, const WindowStep& step, const Relation& input) {
    const Row columns = pick(input.columns, step.columns);
    return step.state ? Select(draft, input).distinct().give("facts", input.times, columns)
                      : Relation{input.name, input.times, columns};
}

Relation spansOf(Draft& draft, const Pulses& pulses, const Window& window, const Relation& facts) {
    Select select(draft, facts);
    Relation spans =
        select.give("spans",
                    {select.add(timeAt(pulses.entering(window, facts.newest())), "first"),
                     select.add(timeAt(pulses.leaving(window, facts.oldest())), "last")},
                    facts.columns);
    spans.hasSpans = true;
    return spans;
}

Relation copied(Draft& draft, const Pulses& pulses, const Relation& spans, std::string_view stem) {
    Select rows(draft, spans);
    return rows.give(stem, {rows.add(pulses.between(spans.oldest(), spans.newest()), "pulse")},
                     spans.columns);
}

}  // namespace starql::algebra::translating
