// RDF 1.1 XML Syntax.
#pragma once

#include <string_view>

#include "rdf/graph_builder.hpp"

namespace starql::rdf {

/// Errors have a span.
void readRdfXml(std::string_view text, std::string_view base, GraphBuilder& graph);

}  // namespace starql::rdf
