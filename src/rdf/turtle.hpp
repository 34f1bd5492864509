// Turtle, TriG, N-Triples and N-Quads.
#pragma once

#include <string_view>

#include "rdf/document.hpp"
#include "rdf/graph_builder.hpp"

namespace starql::rdf {

/// Errors have a span.
void readTurtle(std::string_view text, Format format, std::string_view base, GraphBuilder& graph);

}  // namespace starql::rdf
