// Sequences of facts, found once and not for each window that holds them.
#pragma once

#include <span>

#include "algebra/translating/draft.hpp"

namespace starql::algebra::translating {

/// The matches, as facts. `inputs` has the facts of each track.
Relation chained(Draft& draft, const ChainStep& step, const Window& window,
                 std::span<const Relation> inputs);

}  // namespace starql::algebra::translating
