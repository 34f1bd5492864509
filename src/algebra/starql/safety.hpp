// The safe-range rules, which keep every variable to finitely many values.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "algebra/starql/formula.hpp"

namespace starql::algebra::lowering {

enum class RestrictedBy : std::uint8_t { Patterns, PatternsAndEqualities };

/// The free variables that a normal form, or one of its parts, restricts when `given` are known.
VariableSet restricted(const Formula& formula, const VariableSet& given,
                       RestrictedBy means = RestrictedBy::PatternsAndEqualities);

/// How a leaf `?x = e` or `e = ?x` gives `?x` a value from the `given` variables; `?x` is not one.
std::optional<Bind> assignmentOf(const Formula& formula, const VariableSet& given);

/// Throws 22023, naming the variable, unless `body` restricts all of `wanted` and every quantified
/// variable is restricted where it is bound.
void checkSafety(const Formula& body, const VariableSet& given, const VariableSet& wanted,
                 const Scope& scope);

}  // namespace starql::algebra::lowering
