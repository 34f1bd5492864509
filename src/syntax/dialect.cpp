#include "syntax/dialect.hpp"

#include "base/interrupt.hpp"
#include "syntax/sparql_parser.hpp"
#include "syntax/starql_parser.hpp"
#include "syntax/tokens.hpp"

namespace starql::syntax {
namespace {

/// A query that reads no stream is all that the two languages have in common.
bool isOnlyStarql(const Tree& script) {
    const Tree& last = script.children.back();
    return last.kind != Kind::Query || last.find(Kind::Source) != nullptr;
}

/// Whether a `[` is followed by `NOW`.
bool seemsToHaveWindow(std::string_view text) {
    for (std::size_t at = text.find('['); at != std::string_view::npos; at = text.find('[')) {
        checkInterrupt();
        text.remove_prefix(at + 1);
        text.remove_prefix(blankLength(text));
        if (equalsIgnoringCase(scanWord(text).value_or(Token{}).value, "NOW")) {
            return true;
        }
    }
    return false;
}

std::size_t offsetOf(const Error& error) {
    return error.diagnostic().span.value_or(Span{}).begin;
}

}  // namespace

Dialect dialectOf(std::string_view text, Dialect given) {
    if (given != Dialect::Auto) {
        return given;
    }
    std::size_t readAsStarql = text.size();
    try {
        if (isOnlyStarql(parseStarql(text))) {
            return Dialect::Starql;
        }
    } catch (const Error& error) {
        readAsStarql = offsetOf(error);
    }
    try {
        parseSparql(text);
        return Dialect::Sparql;
    } catch (const Error& error) {
        const bool isLikelier =
            error.diagnostic().code == ErrorCode::Unsupported || offsetOf(error) > readAsStarql;
        return isLikelier && !seemsToHaveWindow(text) ? Dialect::Sparql : Dialect::Starql;
    }
}

}  // namespace starql::syntax
