#include "syntax/dialect.hpp"

#include "syntax/sparql_parser.hpp"
#include "syntax/starql_parser.hpp"

namespace starql::syntax {
namespace {

/// A query that reads no stream is all that the two languages have in common.
bool isOnlyStarql(const Tree& script) {
    const Tree& last = script.children.back();
    return last.kind != Kind::Query || last.find(Kind::Source) != nullptr;
}

/// How much of the text was understood. That includes a construct that is refused.
std::size_t progressOf(const Error& error) {
    const Diagnostic& fault = error.diagnostic();
    const Span span = fault.span.value_or(Span{});
    return fault.code == ErrorCode::Unsupported ? span.end : span.begin;
}

}  // namespace

Dialect dialectOf(std::string_view text, Dialect given) {
    if (given != Dialect::Auto) {
        return given;
    }
    std::size_t readAsStarql = text.size();
    bool isStarql = false;
    try {
        if (isOnlyStarql(parseStarql(text))) {
            return Dialect::Starql;
        }
        isStarql = true;
    } catch (const Error& error) {
        readAsStarql = progressOf(error);
    }
    try {
        parseSparql(text);
        return Dialect::Sparql;
    } catch (const Error& error) {
        const bool isRefused = error.diagnostic().code == ErrorCode::Unsupported;
        return progressOf(error) > readAsStarql || (isStarql && isRefused) ? Dialect::Sparql
                                                                           : Dialect::Starql;
    }
}

}  // namespace starql::syntax
