// Aggregation at each pulse.
#pragma once

#include "algebra/translating/pulses.hpp"

namespace starql::algebra::translating {

/// The general form, a GROUP BY over rows that have their pulses or are static.
Relation grouped(Draft& draft, Pulses& pulses, const GroupStep& step, const Relation& rows);

/// Whether the step, if its input is a `WindowStep`, can be given the facts of that instead.
bool slides(const GroupStep& step);

/// By window functions, whose frame is the window. No fact is copied.
Relation slidingGroups(Draft& draft, Pulses& pulses, const GroupStep& step, const Window& window,
                       const Relation& facts);

}  // namespace starql::algebra::translating
