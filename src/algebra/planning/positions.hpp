#pragma once

#include "algebra/script.hpp"

namespace starql::algebra {

/// Whether the query's answers stay the same when states are numbered from any start, as with
/// `j = i + 1` but not with `i = 1` or `max`. A state can then keep its number for life, whereas
/// its position changes whenever an older one expires.
bool countsStatesRelatively(const Query& query);

}  // namespace starql::algebra
