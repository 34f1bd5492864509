// The one spelling of each term in the table of an RDF stream: canonical N-Triples.
// Two texts are thus equal exactly when their terms are.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rdf/term.hpp"

namespace starql::rdf {

void appendSpelling(std::string& out, const Term& term);

/// The term that is spelled so, as views into `spelling` and `buffer`. Nothing for any other text,
/// which includes the other ways to write a term in N-Triples, and relative IRIs.
std::optional<TermView> readSpelling(std::string_view spelling, std::string& buffer);

}  // namespace starql::rdf
