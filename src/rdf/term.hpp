// RDF terms as documents and plans hold them. Rows at run time use the compact `engine::Value`.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace starql::rdf {

enum class TermKind : std::uint8_t { Iri, Blank, Literal };

/// Two terms are the same term exactly when they compare equal: `5` is not `5.0e0`.
struct Term {
    TermKind kind = TermKind::Iri;
    std::string text;      ///< The IRI, the label or the lexical form.
    std::string datatype;  ///< Of every literal; `rdf:langString` when it has a language.
    std::string language;  ///< In lower case.

    auto operator<=>(const Term&) const = default;
};

/// The parts of a `Term`, held elsewhere.
struct TermView {
    TermKind kind = TermKind::Iri;
    std::string_view text;
    std::string_view datatype;
    std::string_view language;
};

Term iri(std::string_view text);
Term blank(std::string_view label);
Term literal(std::string_view lexical, std::string_view datatype);
Term languageLiteral(std::string_view lexical, std::string_view language);

/// The N-Triples form.
std::string toString(const Term& term);

struct Triple {
    Term subject;
    Term predicate;
    Term object;

    auto operator<=>(const Triple&) const = default;
};

}  // namespace starql::rdf
