#include "rdf/spelling.hpp"

#include "rdf/byte_set.hpp"
#include "rdf/iri.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::rdf {
namespace {

constexpr std::string_view escapedBytes = "\"\\\n\r";
constexpr std::string_view escapeLetters = "\"\\nr";
constexpr ByteSet needsEscape(escapedBytes);

std::optional<std::string_view> readIri(std::string_view spelling) {
    if (!spelling.starts_with('<') || !spelling.ends_with('>')) {
        return std::nullopt;
    }
    const std::string_view iri = spelling.substr(1, spelling.size() - 2);
    return isValidIri(iri) ? std::optional(iri) : std::nullopt;
}

void appendEscaped(std::string& out, std::string_view lexical) {
    for (std::size_t at = 0; (at = needsEscape.findIn(lexical)) < lexical.size();) {
        out.append(lexical.substr(0, at)) += {'\\', escapeLetters[escapedBytes.find(lexical[at])]};
        lexical.remove_prefix(at + 1);
    }
    out += lexical;
}

/// The lexical form that stands between a literal's quotes.
std::optional<std::string_view> unescape(std::string_view quoted, std::string& buffer) {
    if (!needsEscape.occursIn(quoted)) {
        return quoted;
    }
    buffer.clear();
    for (std::size_t at = 0; at < quoted.size(); ++at) {
        if (!needsEscape.contains(quoted[at])) {
            buffer += quoted[at];
            continue;
        }
        const bool escapes = quoted[at] == '\\' && at + 1 < quoted.size();
        const std::size_t letter =
            escapes ? escapeLetters.find(quoted[++at]) : std::string_view::npos;
        if (letter == std::string_view::npos) {
            return std::nullopt;
        }
        buffer += escapedBytes[letter];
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

void appendSpelling(std::string& out, const Term& term) {
    if (term.kind == TermKind::Iri) {
        (out += '<').append(term.text) += '>';
    } else if (term.kind == TermKind::Blank) {
        out.append("_:").append(term.text);
    } else {
        appendEscaped(out += '"', term.text);
        out += '"';
        if (!term.language.empty()) {
            out.append("@").append(term.language);
        } else if (term.datatype != xsd::string) {
            out.append("^^<").append(term.datatype) += '>';
        }
    }
}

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
