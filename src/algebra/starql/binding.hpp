// Gives a scope to the variables that no quantifier lists, and a range to those that only a FORALL
// mentions.
#pragma once

#include "algebra/starql/formula.hpp"

namespace starql::algebra::lowering {

/// The undeclared variables that occur in a formula.
VariableSet undeclaredIn(const Formula& formula, const Scope& scope);

/// Those of the EXISTS that are reached from the top through AND and EXISTS only.
VariableSet outerVariables(const Formula& formula);

/// Settles each undeclared variable that is not `free`. One that occurs in a single pattern and
/// nowhere else is unnamed there. Any other is bound by the innermost quantifier around all its
/// occurrences, or else by `body`, which is an `Exists`.
void bindUndeclared(Formula& body, const VariableSet& free, const Scope& scope);

/// For each FORALL that is a conjunct of `having` and has one of the `unrestricted` variables in
/// its IF part: the normal form that says that the atoms of that part hold somewhere.
std::vector<Formula> implicitGuards(const Formula& having, const VariableSet& unrestricted,
                                    Scope& scope);

}  // namespace starql::algebra::lowering
