// The rule that lifts patterns about one source row onto one scan.
#pragma once

#include <vector>

#include "algebra/node.hpp"

namespace starql::algebra {

/// Merges those of a join's inputs whose scans agree on a term that identifies the row, such as an
/// observation in WHERE and the same observation in HAVING. Returns false if the join thereby turns
/// out to have no solutions, because it wants one row at two different states.
[[nodiscard]] bool mergeSharedRows(std::vector<Node>& conjuncts);

}  // namespace starql::algebra
