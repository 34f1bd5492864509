#include "rdf/spelling.hpp"

#include <algorithm>

#include "rdf/iri.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::rdf {
namespace {

std::optional<std::string_view> readIri(std::string_view spelling) {
    if (!spelling.starts_with('<') || !spelling.ends_with('>')) {
        return std::nullopt;
    }
    const std::string_view iri = spelling.substr(1, spelling.size() - 2);
    return isValidIri(iri) ? std::optional(iri) : std::nullopt;
}

bool needsEscape(char byte) {
    return byte == '"' || byte == '\\' || byte == '\n' || byte == '\r';
}

/// The lexical form that stands between a literal's quotes.
std::optional<std::string_view> unescape(std::string_view quoted, std::string& buffer) {
    constexpr std::string_view letters = "\"\\nr";
    constexpr std::string_view meanings = "\"\\\n\r";
    if (std::ranges::none_of(quoted, needsEscape)) {
        return quoted;
    }
    buffer.clear();
    for (std::size_t at = 0; at < quoted.size(); ++at) {
        if (!needsEscape(quoted[at])) {
            buffer += quoted[at];
            continue;
        }
        const bool escapes = quoted[at] == '\\' && at + 1 < quoted.size();
        const std::size_t letter = escapes ? letters.find(quoted[++at]) : std::string_view::npos;
        if (letter == std::string_view::npos) {
            return std::nullopt;
        }
        buffer += meanings[letter];
    }
    return buffer;
}

bool isLanguage(std::string_view tag) {
    return !tag.empty() &&
           tag.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
}

std::optional<TermView> readLiteral(std::string_view spelling, std::string& buffer) {
    const std::size_t closer = spelling.rfind('"');
    const auto lexical =
        closer == 0 ? std::nullopt : unescape(spelling.substr(1, closer - 1), buffer);
    const std::string_view suffix = spelling.substr(closer + 1);
    if (!lexical) {
        return std::nullopt;
    }
    if (suffix.empty()) {
        return TermView{TermKind::Literal, *lexical, xsd::string};
    }
    if (suffix.starts_with('@') && isLanguage(suffix.substr(1))) {
        return TermView{TermKind::Literal, *lexical, langString, suffix.substr(1)};
    }
    const auto datatype = suffix.starts_with("^^") ? readIri(suffix.substr(2)) : std::nullopt;
    if (!datatype || *datatype == xsd::string) {
        return std::nullopt;
    }
    return TermView{TermKind::Literal, *lexical, *datatype};
}

}  // namespace

std::optional<TermView> readSpelling(std::string_view spelling, std::string& buffer) {
    if (spelling.starts_with('"')) {
        return readLiteral(spelling, buffer);
    }
    if (spelling.starts_with("_:") && spelling.size() > 2 && hasOnlyIriCharacters(spelling)) {
        return TermView{TermKind::Blank, spelling.substr(2)};
    }
    const auto iri = readIri(spelling);
    return iri ? std::optional(TermView{TermKind::Iri, *iri}) : std::nullopt;
}

}  // namespace starql::rdf
