// The expressions of a plan, whose variables are the columns of `row`.
#pragma once

#include <string>

#include "algebra/translating/value.hpp"

namespace starql::algebra::translating {

Value evaluated(const Target& target, const Expression& expression, const Row& row);

/// A condition that is true where the expression is, and elsewhere false or null.
std::string holds(const Target& target, const Expression& expression, const Row& row);

}  // namespace starql::algebra::translating
