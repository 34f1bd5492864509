// Formulas as conjuncts of the algebra.
#pragma once

#include "algebra/lars/body.hpp"

namespace starql::algebra::lowering::lars {

/// Adds that a safely ordered formula holds in `view` at `time`, which may be pending. Where it has
/// undecided predicates, it adds that the formula may hold: their definitions have all the atoms
/// that are possible, and a negation of them counts as true.
void addFormula(const Formula& formula, const View& view, Point time, Body& body);

/// The same for the body of a rule or a side of `|`, which are where variables end.
void addWhole(const Formula& formula, const View& view, Point time, Body& body);

/// Adds that the formula holds at `time`, and that `time` is a point of the view.
void addAt(const Formula& formula, const View& view, Point time, Body& body);

}  // namespace starql::algebra::lowering::lars
