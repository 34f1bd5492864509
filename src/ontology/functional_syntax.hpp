// The functional-style syntax of OWL 2, with SWRL rules.
#pragma once

#include <string_view>

#include "ontology/ontology_builder.hpp"

namespace starql::ontology {

/// Errors have a span.
void readFunctionalSyntax(std::string_view text, std::string_view base, OntologyBuilder& builder);

}  // namespace starql::ontology
