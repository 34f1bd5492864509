// Writes targets, as the inverse of `parseTarget`.
#pragma once

#include <span>
#include <string>

#include "rdf/vocabulary.hpp"
#include "syntax/obda_target.hpp"

namespace starql::syntax {

/// A text that parses to `triples` under `prefixes`, and that is indented after every line break so
/// that it can stand in an .obda document. Only the name of a column can add other line breaks.
std::string writeTriples(std::span<const TargetTriple> triples, const rdf::Prefixes& prefixes);

/// With its braces.
std::string writePlaceholder(const Placeholder& placeholder);

}  // namespace starql::syntax
