#include "rdf/term.hpp"

#include "rdf/vocabulary.hpp"

namespace starql::rdf {
namespace {

std::string quoted(std::string_view text) {
    std::string result = "\"";
    for (const char byte : text) {
        switch (byte) {
        case '"': result += "\\\""; break;
        case '\\': result += "\\\\"; break;
        case '\n': result += "\\n"; break;
        case '\r': result += "\\r"; break;
        default: result += byte;
        }
    }
    return result + '"';
}

}  // namespace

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
    for (const char letter : language) {
        term.language +=
            letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return term;
}

std::string toString(const Term& term) {
    if (term.kind == TermKind::Iri) {
        return '<' + term.text + '>';
    }
    if (term.kind == TermKind::Blank) {
        return "_:" + term.text;
    }
    if (!term.language.empty()) {
        return quoted(term.text) + '@' + term.language;
    }
    return quoted(term.text) + (term.datatype == xsd::string ? "" : "^^<" + term.datatype + '>');
}

}  // namespace starql::rdf
