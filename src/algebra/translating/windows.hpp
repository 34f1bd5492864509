// From facts to the rows of each pulse, in the general form.
#pragma once

#include <string_view>

#include "algebra/translating/pulses.hpp"

namespace starql::algebra::translating {

/// The facts that a `WindowStep` takes in.
Relation factsOf(Draft& draft, const WindowStep& step, const Relation& input);

/// For each fact, the span of pulses at which the window holds it.
Relation spansOf(Draft& draft, const Pulses& pulses, const Window& window, const Relation& facts);

/// The row of each span once for each of its pulses.
Relation copied(Draft& draft, const Pulses& pulses, const Relation& spans, std::string_view stem);

}  // namespace starql::algebra::translating
