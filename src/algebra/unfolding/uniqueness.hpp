// Whether keys make it needless to remove duplicates.
#pragma once

#include <set>

#include "algebra/unfolding/branch.hpp"
#include "algebra/unfolding/partition.hpp"

namespace starql::algebra::unfolding {

/// Whether no two rows of the component's join agree on `known`, which are never null in them.
bool identifiesRows(const Branch& branch, const Component& component, std::set<Slot> known);

}  // namespace starql::algebra::unfolding
