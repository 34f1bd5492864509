#include "syntax/starql_tokens.hpp"

#include <algorithm>
#include <initializer_list>

#include "base/characters.hpp"
#include "base/interrupt.hpp"
#include "rdf/iri.hpp"

namespace starql::syntax {
namespace {

/// A phrase is keywords with one space between them.
bool startsWithPhrase(std::string_view text, std::string_view phrase) {
    while (true) {
        const std::string_view keyword = phrase.substr(0, phrase.find(' '));
        if (!equalsIgnoringCase(text.substr(0, keyword.size()), keyword) ||
            scanName(text).value_or(Token{}).length != keyword.size()) {
            return false;
        }
        if (keyword.size() == phrase.size()) {
            return true;
        }
        phrase.remove_prefix(keyword.size() + 1);
        text.remove_prefix(keyword.size());
        text.remove_prefix(blankLength(text));
    }
}

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(
        phrases, [text](std::string_view phrase) { return startsWithPhrase(text, phrase); });
}

bool startsClause(std::string_view text) {
    return startsWithAny(
        text, {"CREATE", "SELECT", "CONSTRUCT", "FROM", "WHERE", "HAVING", "USING", "SEQUENCE BY",
               "GROUP BY", "PULSE START", "PULSE END", "PULSE FREQUENCY", "PULSE AS START",
               "PULSE AS END", "PULSE AS FREQUENCY"});
}

bool startsWithKeyword(std::string_view text) {
    return startsClause(text) ||
           startsWithAny(text, {"AND", "OR", "NOT", "IF", "THEN", "FORALL", "EXISTS", "IN", "AS",
                                "GRAPH", "FILTER", "DISTINCT", "TRUE", "FALSE"});
}

/// Of the next token if it could hide a bracket, a comma or a keyword; otherwise 1.
std::size_t opaqueLength(std::string_view text) {
    if (const std::optional<Token> iri = scanIri(text); iri && rdf::isAbsolute(iri->value)) {
        return iri->length;
    }
    for (const Scanner scan : {scanString, scanPrefixedName, scanLabel}) {
        if (const std::optional<Token> token = scan(text)) {
            return token->length;
        }
    }
    return 1;
}

/// Tells `IF(a, b, c)` from `IF (a) THEN b` by a comma that is no quantifier's. Trying both
/// readings would take time exponential in their nesting.
bool startsConditional(std::string_view text) {
    constexpr std::string_view keyword = "IF";
    if (!startsWithPhrase(text, keyword)) {
        return false;
    }
    text.remove_prefix(keyword.size());
    for (int depth = 0;; text.remove_prefix(opaqueLength(text))) {
        checkInterrupt();
        text.remove_prefix(blankLength(text));
        if (depth == 1 && text.starts_with(',')) {
            return true;
        }
        depth += text.starts_with('(') || (depth > 0 && text.starts_with('{')) ? 1 : 0;
        depth -= text.starts_with(')') || text.starts_with('}') ? 1 : 0;
        if (depth <= 0 || text.empty() || startsWithAny(text, {"EXISTS", "FORALL"})) {
            return false;
        }
    }
}

std::optional<Token> beforeBracket(Scanner scan, std::string_view text) {
    std::optional<Token> token = scan(text);
    return token && text.substr(token->length).starts_with('(') ? token : std::nullopt;
}

}  // namespace

std::optional<Token> scanAnyVariable(std::string_view text) {
    if (startsWithKeyword(text) || startsWithAny(text, {"min", "max"})) {
        return std::nullopt;
    }
    return scanLabel(text);
}

std::optional<Token> scanLabel(std::string_view text) {
    std::optional<Token> variable = scanVariable(text);
    return variable ? variable : scanName(text);
}

std::optional<Token> scanSourceName(std::string_view text) {
    return startsClause(text) ? std::nullopt : scanWord(text);
}

std::optional<Token> scanCallName(std::string_view text) {
    std::optional<Token> name =
        startsWithKeyword(text) && !startsConditional(text) ? std::nullopt : scanName(text);
    while (name && text.substr(name->length).starts_with('.')) {
        const std::optional<Token> part = scanName(text.substr(name->length + 1));
        if (!part) {
            break;
        }
        name->length += 1 + part->length;
        name->value += '.' + part->value;
    }
    return name;
}

std::optional<Token> scanCalledIri(std::string_view text) {
    return beforeBracket(scanIri, text);
}

std::optional<Token> scanCalledPrefixedName(std::string_view text) {
    return beforeBracket(scanPrefixedName, text);
}

std::optional<Token> scanShortDuration(std::string_view text) {
    const std::optional<Token> number = scanNumber(text);
    const std::optional<Token> unit = number ? scanName(text.substr(number->length)) : std::nullopt;
    if (!number || !unit) {
        return std::nullopt;
    }
    return Token{number->length + unit->length, number->value + unit->value};
}

}  // namespace starql::syntax
