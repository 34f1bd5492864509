// The XML serialization of OWL 2, with SWRL rules.
#pragma once

#include <string_view>

#include "ontology/ontology_builder.hpp"

namespace starql::ontology {

/// Errors have a span.
void readOwlXml(std::string_view text, std::string_view base, OntologyBuilder& builder);

}  // namespace starql::ontology
