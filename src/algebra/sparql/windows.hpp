// The window clauses of RSP-QL, C-SPARQL and CQELS.
#pragma once

#include <span>

#include "algebra/lowering/constants.hpp"
#include "algebra/script.hpp"

namespace starql::algebra::lowering {

/// Gives each source of the query its window, and the query its pulses. `extents` has the `Extent`
/// of each source. `continuous`: a window without a slide moves with each change, as in CQELS, and
/// does not tumble.
void scheduleWindows(std::span<const Tree* const> extents, bool continuous, Constants& constants,
                     Query& query);

}  // namespace starql::algebra::lowering
