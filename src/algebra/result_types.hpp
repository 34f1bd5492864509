// The SQL types of a result table.
#pragma once

#include <vector>

#include "algebra/script.hpp"

namespace starql::algebra {

/// One type for each column of the last query of an unfolded script. A column that can hold no
/// value is `Text`.
std::vector<ResultType> resultTypes(const Script& script);

}  // namespace starql::algebra
