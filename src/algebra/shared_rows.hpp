// The rule that lifts patterns about one source row onto one scan.
#pragma once

#include "algebra/node.hpp"

namespace starql::algebra {

/// Merges those of a join's inputs whose scans agree on a term that identifies the row, such as an
/// observation in WHERE and the same observation in HAVING. A join that thus turns out to want one
/// row at two different states becomes an empty union. Solutions may come to repeat.
void mergeSharedRows(Node& join);

}  // namespace starql::algebra
