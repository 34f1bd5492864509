// Atoms in rule bodies.
#pragma once

#include "algebra/lars/body.hpp"

namespace starql::algebra::lowering::lars {

/// The atoms of a predicate that has rules or facts, whatever their time. The variables differ, and
/// are the arguments, after the point if the predicate is dated.
void addDefined(const Predicate& predicate, std::vector<Variable> columns, Body& body);

/// Adds that the atom holds at `time`, which may be pending. Gives the variables of its arguments,
/// after that of its point if the predicate is dated.
std::vector<Variable> addAtom(const Formula& atom, const View& view, Point time, Body& body);

}  // namespace starql::algebra::lowering::lars
