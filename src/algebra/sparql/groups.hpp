// Group graph patterns (SPARQL 1.1, section 18.2.2).
#pragma once

#include "algebra/sparql/lowering.hpp"

namespace starql::algebra::lowering::sparql {

Solutions lowerGroup(const Tree& group, const Environment& environment);

}  // namespace starql::algebra::lowering::sparql
