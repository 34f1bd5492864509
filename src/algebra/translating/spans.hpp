// Sets of rows that hold for stretches of pulses, as those of an EXISTS do. They are combined as
// stretches, and get a row for each pulse only when a step needs that.
#pragma once

#include <optional>

#include "algebra/translating/pulses.hpp"

namespace starql::algebra::translating {

/// The rows of a `PresenceStep`, as spans.
Relation presence(Draft& draft, const Pulses& pulses, const Window& window, const Relation& facts);

/// The spans of an anti-join, if its right input has spans and it asks only for their key.
std::optional<Relation> subtracted(Draft& draft, const Pulses& pulses, const JoinStep& step,
                                   const Relation& left, const Relation& right);

/// Each distinct row once for each pulse in any of its spans.
Relation atEachPulse(Draft& draft, const Pulses& pulses, const Relation& spans);

}  // namespace starql::algebra::translating
