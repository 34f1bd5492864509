#include "rdf/term.hpp"

#include "base/characters.hpp"
#include "rdf/spelling.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::rdf {

Term iri(std::string_view text) {
    return {.kind = TermKind::Iri, .text = std::string(text)};
}

Term blank(std::string_view label) {
    return {.kind = TermKind::Blank, .text = std::string(label)};
}

Term literal(std::string_view lexical, std::string_view datatype) {
    return {
        .kind = TermKind::Literal, .text = std::string(lexical), .datatype = std::string(datatype)};
}

Term languageLiteral(std::string_view lexical, std::string_view language) {
    Term term = literal(lexical, langString);
    term.language = foldCase(language);
    return term;
}

std::string toString(const Term& term) {
    std::string spelling;
    appendSpelling(spelling, term);
    return spelling;
}

}  // namespace starql::rdf
