// From a safe formula to a join that can be evaluated from left to right.
#pragma once

#include "algebra/starql/formula.hpp"

namespace starql::algebra::lowering {

/// A `Join` for a safe normal form, in a context that binds `given`. It binds the formula's free
/// variables, and those of its own that are `wanted`.
Node order(Formula formula, const VariableSet& given, const VariableSet& wanted, Scope& scope);

}  // namespace starql::algebra::lowering
