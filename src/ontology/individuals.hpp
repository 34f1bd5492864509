#pragma once

#include <set>
#include <vector>

#include "rdf/term.hpp"

namespace starql::ontology {

/// Individuals are known by their facts. So each declared one that is in none of the assertions is
/// asserted to be an `owl:Thing`.
void assertDeclared(std::set<rdf::Term> individuals, std::vector<rdf::Triple>& assertions);

}  // namespace starql::ontology
