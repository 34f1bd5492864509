// Constants, arithmetic and comparisons. The variables that they read must be bound or pending.
#pragma once

#include <optional>

#include "algebra/lars/body.hpp"

namespace starql::algebra::lowering::lars {

/// Of a number or a text. Throws 22003 for an integer beyond 64 bits.
std::optional<rdf::Term> constantOf(const Term& term);

/// The body becomes false where the term is undefined.
Expression evaluate(const Term& term, Body& body);

/// Binds `variable` to the term, or if it is bound tests that it has that value.
void assign(Variable variable, const Term& term, Body& body);

/// The term as a time, which may turn out to be no integer.
Point locate(const Term& term, Body& body);

/// Whether it is a variable that is neither bound nor pending.
bool isFree(const Term& term, Body& body);

void addComparison(const Formula& comparison, Body& body);

/// An instance of a rule with an undefined term is dropped, even if a `not` or a `|` around it
/// would make the formula true. Adds that test for the terms whose variables the body has bound.
void requireDefined(const Formula& formula, Body& body);

}  // namespace starql::algebra::lowering::lars
