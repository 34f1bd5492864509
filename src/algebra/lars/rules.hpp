// Rules as definitions of their predicates.
#pragma once

#include "algebra/lars/body.hpp"
#include "algebra/lars/strata.hpp"

namespace starql::algebra::lowering::lars {

/// The instances of a rule whose body holds, or may hold, at `now`.
Body instancesOf(const Rule& rule, Lowering& lowering);

/// Gives the arguments of the atoms that a head derives, after their point if the predicate is
/// dated. The body has bound its variables.
std::vector<Expression> addHead(const Formula& head, Body& body);

/// Defines predicates that read only each other and those that are defined already.
void defineComponent(const Component& component, Lowering& lowering);

}  // namespace starql::algebra::lowering::lars
