// Chains that ask whether a key's values ever break an order, as "some value is greater than a
// later one" does. If any two facts of a window break it, so do two of neighbouring states. So one
// pass through the sorted facts finds a witness for every window that has one.
#pragma once

#include <optional>

#include "algebra/translating/draft.hpp"

namespace starql::algebra::translating {

/// Nothing if the chain is of another kind. `facts` are those of its first track.
std::optional<Relation> orderBreaks(Draft& draft, const ChainStep& step, const Relation& facts);

}  // namespace starql::algebra::translating
