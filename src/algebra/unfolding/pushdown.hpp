// Lets the database leave out the rows that a filter or a constant would reject. The operators
// still make the test, so a condition here may be weaker than the one that it comes from.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "algebra/unfolding/branch.hpp"
#include "algebra/unfolding/partition.hpp"

namespace starql::algebra::unfolding {

/// Conditions that a solution must meet to be of any use.
using Filters = std::vector<const Expression*>;

/// Whether all its constants are.
bool isAscii(const Expression& filter);

/// Whether the shapes of its terms keep the branch from meeting some filter.
bool contradicts(const Branch& branch, const Filters& filters);

/// Conditions on the tables of a component that hold in all solutions of the branch that meet the
/// filters.
std::vector<std::string> prefiltersOf(const Branch& branch, const Component& component,
                                      const Filters& filters);

}  // namespace starql::algebra::unfolding
