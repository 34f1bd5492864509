#include "syntax/dialect.hpp"

#include <optional>

#include "base/interrupt.hpp"
#include "syntax/lars_parser.hpp"
#include "syntax/lars_tokens.hpp"
#include "syntax/sparql_parser.hpp"
#include "syntax/sparql_tokens.hpp"
#include "syntax/starql_parser.hpp"
#include "syntax/tokens.hpp"

namespace starql::syntax {
namespace {

constexpr std::size_t whole = std::string_view::npos;

/// `text` from its second token on. A character that starts no token counts as one.
std::string_view afterToken(std::string_view text) {
    checkInterrupt();
    std::size_t length = 1;
    for (const Scanner scan : {scanVariable, scanIri, scanString, scanPrefixedName, scanName}) {
        if (const std::optional<Token> token = scan(text)) {
            length = token->length;
            break;
        }
    }
    text.remove_prefix(length);
    return text.substr(blankLength(text));
}

/// Whether `text` starts with `[NOW` and has a comma before the bracket closes.
bool startsStarqlWindow(std::string_view text) {
    if (!text.starts_with('[') || !startsWithWord(afterToken(text), {"NOW"})) {
        return false;
    }
    const std::size_t stop = text.find_first_of(",[]#", 1);
    return stop != std::string_view::npos && text[stop] == ',';
}

/// The language of the first token that only one has. It spares nearly all stream queries a parse.
std::optional<Dialect> evidentDialect(std::string_view text) {
    text.remove_prefix(blankLength(text));
    while (startsWithWord(text, {"PREFIX"}) || scanPrefix(text) || scanIri(text)) {
        text = afterToken(text);
    }
    if (startsWithWord(text, {"REGISTER", "ASK", "DESCRIBE"})) {
        return Dialect::Sparql;
    }
    for (std::size_t tokens = 0; !text.empty() && tokens < maxTokens; ++tokens) {
        if (startsStarqlWindow(text)) {
            return Dialect::Starql;
        }
        text = afterToken(text);
    }
    return std::nullopt;
}

/// How far `parse` gets in `text`. What is recognised counts as all of it, even if it is refused.
template <typename Parse>
std::size_t reach(std::string_view text, Parse parse) {
    try {
        parse(text);
    } catch (const Error& error) {
        const Diagnostic& fault = error.diagnostic();
        if (!fault.span) {
            throw;
        }
        if (fault.code != ErrorCode::Unsupported) {
            return fault.span->end;
        }
    }
    return whole;
}

std::size_t reachOfSparql(std::string_view text) {
    return reach(text, [](std::string_view query) { parseSparql(query); });
}

/// Whether `text` has the `:-` of a rule outside the strings, IRIs and comments of a query.
bool hasNeck(std::string_view text) {
    for (std::size_t tokens = 0; !text.empty() && tokens < maxTokens; ++tokens) {
        const std::size_t prefix = scanPrefix(text).value_or(Token{}).length;
        if (text.starts_with("←") || (prefix > 0 && text.substr(prefix).starts_with('-'))) {
            return true;
        }
        text = afterToken(text);
    }
    return false;
}

/// To a query, a directive is a comment, and the first head may be a keyword such as `ask`.
bool isLars(std::string_view text) {
    const std::string_view query = text.substr(blankLength(text));
    const std::size_t asLars = reach(text, parseLars);
    const bool hasRule = !query.empty() && (asLars == whole || hasNeck(query));
    if (startsWithWord(query, {"PREFIX", "BASE", "REGISTER", "CREATE", "SELECT", "CONSTRUCT", "ASK",
                               "DESCRIBE"})) {
        return hasRule && reachOfSparql(text) != whole && reach(text, parseStarql) != whole;
    }
    const std::size_t start = lars::skipBlanks(text, nullptr);
    const std::optional<Token> directive = lars::scanDirective(text.substr(start));
    return hasRule ||
           (directive && asLars > start + directive->length && !scanUpdateKeyword(query));
}

/// For a text that is wrong as SPARQL from `asSparql` on.
bool isCloserToSparql(std::string_view text, std::size_t asSparql) {
    const std::size_t asStarql = reach(text, parseStarql);
    if (asStarql != whole && asStarql != asSparql) {
        return asSparql > asStarql;
    }
    // The languages share the start of a query with no stream, which only SPARQL could run.
    const std::string_view read = text.substr(0, asSparql);
    return read.find('{') < read.size() - 1;
}

}  // namespace

Dialect dialectOf(std::string_view text, Dialect given) {
    if (given != Dialect::Auto) {
        return given;
    }
    if (isLars(text)) {
        return Dialect::Lars;
    }
    if (const std::optional<Dialect> evident = evidentDialect(text)) {
        return *evident;
    }
    const std::size_t asSparql = reachOfSparql(text);
    return asSparql == whole || isCloserToSparql(text, asSparql) ? Dialect::Sparql
                                                                 : Dialect::Starql;
}

}  // namespace starql::syntax
