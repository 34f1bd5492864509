#pragma once

#include <map>

#include "algebra/node.hpp"

namespace starql::algebra {

using Renaming = std::map<Variable, Variable>;

/// Throughout the tree.
void rename(Node& node, const Renaming& renaming);

}  // namespace starql::algebra
