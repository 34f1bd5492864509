// Reduces axioms of OWL 2 to the normal form of OWL 2 QL.
#pragma once

#include "ontology/construct.hpp"
#include "ontology/ontology.hpp"

namespace starql::ontology {

/// Adds an axiom or a declaration to `ontology`. Of an axiom outside OWL 2 QL it adds the
/// consequences that can be read off its parts, and lists it as ignored if they are not all of it.
/// Every construct must have the number of arguments that its keyword demands. Besides OWL's
/// entities, `Property` declares a property of either kind.
void normalize(const Construct& axiom, Ontology& ontology);

}  // namespace starql::ontology
