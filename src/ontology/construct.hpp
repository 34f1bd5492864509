// Axioms and expressions of all of OWL 2, as the trees of its structural specification. Each
// concrete syntax is read into them.
#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

#include "rdf/term.hpp"

namespace starql::ontology {

struct Construct {
    /// Its keyword in the functional syntax, such as `SubClassOf`; empty for a term. Not owned.
    std::string_view keyword;
    std::vector<Construct> arguments;
    rdf::Term term;

    [[nodiscard]] bool isIri() const { return keyword.empty() && term.kind == rdf::TermKind::Iri; }
    [[nodiscard]] bool isIri(std::string_view iri) const { return isIri() && term.text == iri; }
};

/// An arbitrary total order.
std::strong_ordering operator<=>(const Construct& left, const Construct& right);

/// The keyword of what stands in for an expression that is incomplete or contains itself.
constexpr std::string_view malformed = "Malformed";

inline Construct leaf(rdf::Term term) {
    return {.term = std::move(term)};
}

/// The functional syntax, with `...` for the rest of a very long one.
std::string toString(const Construct& construct);

}  // namespace starql::ontology
