// The order in which predicates are derived.
#pragma once

#include <vector>

#include "algebra/lars/predicates.hpp"

namespace starql::algebra::lowering::lars {

/// Predicates that all depend on each other.
using Component = std::vector<const Predicate*>;

/// Those that have rules or facts, each after all that it depends on. Marks the predicates that are
/// undecided. Throws 0A000 for a cycle on which stable models and answer streams could differ.
std::vector<Component> stratify(Predicates& predicates);

}  // namespace starql::algebra::lowering::lars
