#include "base/mishaps.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <re2/re2.h>

namespace starql {
namespace {

/// U+2018 to U+201F, or a guillemet.
bool startsWithTypographicQuote(std::string_view text) {
    return text.starts_with("«") || text.starts_with("»") ||
           (text.substr(0, 3) >= "‘" && text.substr(0, 3) <= "‟");
}

/// On the lines from that of `first` to that of `last`.
std::optional<std::size_t> firstTypographicQuote(std::string_view text, std::size_t first,
                                                 std::size_t last) {
    const std::size_t end = std::min(text.find('\n', last), text.size());
    for (std::size_t at = text.substr(0, first).rfind('\n') + 1; at < end; ++at) {
        if (startsWithTypographicQuote(text.substr(at))) {
            return at;
        }
    }
    return std::nullopt;
}

/// To SQL, a word in such quotes is the name of a column or a table, and Latin-1 lacks them.
bool mayBeOfQuote(const Diagnostic& diagnostic) {
    const std::string_view state = diagnostic.state();
    return state == "42601" || state == "42703" || state == "42P01" || state == "22P05";
}

}  // namespace

void refuseWebPage(std::string_view document) {
    // <html> alone could be a relative IRI of Turtle.
    static const RE2 page(R"((?is)^(\xEF\xBB\xBF)?(\s|<\?xml[^>]*>|<!--(?:[^-]|-[^-])*-->)*)"
                          R"(<(!doctype\s+html|html\s|(html|head|body)>.*</(html|head|body)>))",
                          RE2::Latin1);
    static const RE2 refusal(
        R"((?i)^\s*(<\?xml[^>]*>\s*)?([45]\d\d:? [a-z ]+\s*$|<h1>.*</h1>|<Error>\s*<Code>))",
        RE2::Latin1);
    const std::string_view start = document.substr(0, std::size_t{64} << 10U);
    for (const auto& [pattern, name] :
         {std::pair{&page, "an HTML page"}, {&refusal, "a web server's error"}}) {
        if (RE2::PartialMatch(start, *pattern)) {
            throw Error(ErrorCode::Syntax, "found {} in place of the document at line 1", name)
                .hint(
                    "A download may have failed, or saved a page about the file. Fetch the raw "
                    "file.");
        }
    }
}

void locateFault(Diagnostic& diagnostic, std::string_view text, std::size_t offset) {
    offset = std::min(offset, text.size());
    const std::size_t length = diagnostic.span ? diagnostic.span->end - diagnostic.span->begin : 0;
    if (mayBeOfQuote(diagnostic) && startsWithTypographicQuote(text.substr(offset))) {
        diagnostic = {.code = ErrorCode::Syntax,
                      .message = "syntax error: typographic quote in place of a straight one",
                      .hint = R"(Write " or '. Word processors and web pages curl them.)",
                      .context = std::move(diagnostic.context),
                      .span = diagnostic.span};
    } else if (mayBeOfQuote(diagnostic) && diagnostic.hint.empty()) {
        // It may as well be a part of some string or comment.
        if (const auto quote = firstTypographicQuote(text, offset, offset + length)) {
            const Position position = positionOf(text, *quote);
            diagnostic.hint = fmt::format(
                "The typographic quote at line {}, column {} may have to be a straight one.",
                position.line, position.column);
        }
    }
    diagnostic.position = positionOf(text, offset);
}

}  // namespace starql
