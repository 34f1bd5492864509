// The part of a query that says what holds at a pulse: WHERE, HAVING, grouping and the head.
#pragma once

#include "algebra/script.hpp"
#include "algebra/starql/expressions.hpp"

namespace starql::algebra::lowering {

/// Sets the root, the columns and the template of `query`, from a tree without macro calls.
void lowerAnswer(const Tree& tree, Scope& scope, ExpressionReader& expressions, Query& query);

}  // namespace starql::algebra::lowering
