// What the leaves that stand for other nodes refer to: `Use` and `Recursion`.
#pragma once

#include <cstddef>
#include <vector>

#include "algebra/node.hpp"

namespace starql::algebra {

/// The definitions of a `With` that its last input depends on, in ascending order.
std::vector<std::size_t> usedDefinitions(const Node& with);

/// Nodes of which each is an input of the one before.
using Descent = std::vector<const Node*>;

/// The way from `node` to each `Recursion` that reads the fixpoint around it, both ends included.
std::vector<Descent> recursionsIn(const Node& node);

/// Whether `node` is sure to have no solution while the fixpoint around it has no row.
bool needsRecursion(const Node& node);

}  // namespace starql::algebra
