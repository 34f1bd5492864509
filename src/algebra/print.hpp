// The algebra as text, for explain and for tests.
#pragma once

#include <functional>
#include <string>

#include "algebra/node.hpp"

namespace starql::algebra {

using Naming = std::function<std::string(Variable)>;

std::string toString(const Expression& expression, const Naming& name);
std::string toString(const Aggregate& aggregate, const Naming& name);

/// Columns appear as `{0}`, `{1}` and so on.
std::string toString(const mapping::TermMap& term);

/// One line for each node, with inputs indented.
std::string toString(const Node& node, const rdf::VariableNames& variables);

}  // namespace starql::algebra
