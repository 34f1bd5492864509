// From facts to the rows of each pulse.
#pragma once

#include "algebra/translating/pulses.hpp"

namespace starql::algebra::translating {

/// The facts that a `WindowStep` takes in.
Relation factsOf(Draft& draft, const WindowStep& step, const Relation& input);

/// The general form: each fact once for each pulse at which the window holds it.
Relation windowed(Draft& draft, const Pulses& pulses, const Window& window, const Relation& facts);

/// The distinct rows among those. A fact adds only the pulses that the ones before it do not cover.
Relation presence(Draft& draft, const Pulses& pulses, const Window& window, const Relation& facts);

}  // namespace starql::algebra::translating
