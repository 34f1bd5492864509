// Removes from a branch the tables that add nothing to its set of solutions.
#pragma once

#include <vector>

#include "algebra/unfolding/branch.hpp"
#include "algebra/variables.hpp"

namespace starql::algebra::unfolding {

struct Purpose {
    VariableSet needed;       ///< The variables that anything outside the branch uses.
    bool oneInstant = false;  ///< All stamps of one source stand for the same instant.
};

/// Eliminates self-joins on keys, joins along foreign keys and tables that repeat others, and then
/// the branches that are empty or contained in others. Separable branches stay so.
void minimise(std::vector<Branch>& branches, const Purpose& purpose);

}  // namespace starql::algebra::unfolding
