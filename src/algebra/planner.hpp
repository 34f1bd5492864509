#pragma once

#include "algebra/plan.hpp"

namespace starql::algebra {

/// Chooses the incremental operators for a script that is unfolded and simplified.
Plan makePlan(const Script& script);

}  // namespace starql::algebra
