// What the one grammar of the SPARQL family reads, but a dialect or a part of a query may not have.
#pragma once

#include "syntax/dialect.hpp"
#include "syntax/tree.hpp"

namespace starql::syntax {

/// Throws 42601 for a construct that `dialect` lacks, and for more than triples in a template.
void checkRestrictions(const Tree& script, Dialect dialect);

}  // namespace starql::syntax
