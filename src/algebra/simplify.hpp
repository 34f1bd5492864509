#pragma once

#include "algebra/script.hpp"

namespace starql::algebra {

/// Brings a query into the form that the planner expects, before and again after unfolding:
/// correlations are declared, joins flat where their parts depend on each other, states compared by
/// `<`, `<=`, `=` and `!=` only, and the sequence is not enumerated where facts supply the states.
void simplify(Query& query);

}  // namespace starql::algebra
