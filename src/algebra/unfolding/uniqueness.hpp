// Whether keys make it needless to remove duplicates.
#pragma once

#include <set>
#include <vector>

#include "algebra/unfolding/branch.hpp"
#include "algebra/unfolding/partition.hpp"

namespace starql::algebra::unfolding {

/// Whether no two rows of the component's join agree on `known`, which are never null in them.
bool identifiesRows(const Branch& branch, const Component& component, std::set<Slot> known);

/// The aliases, outside streams, in which several rows may give the same solution.
std::vector<std::size_t> repeatingAliases(const Branch& branch);

/// The most of those that are of one table.
std::size_t mostRepeatingUses(const Branch& branch);

}  // namespace starql::algebra::unfolding
