#include "base/mishaps.hpp"

#include <algorithm>
#include <optional>

#include <re2/re2.h>

namespace starql {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// U+2018 to U+201F, or a guillemet.
bool startsWithTypographicQuote(std::string_view text) {
    return text.starts_with("«") || text.starts_with("»") ||
           (text.substr(0, 3) >= "‘" && text.substr(0, 3) <= "‟");
}

std::optional<std::size_t> firstTypographicQuote(std::string_view line, std::size_t begin,
                                                 std::size_t end) {
    for (std::size_t at = begin; at < std::min(end, line.size()); ++at) {
        if (startsWithTypographicQuote(line.substr(at))) {
            return at;
        }
    }
    return std::nullopt;
}

/// Of the string that opens at `begin`.
std::size_t closingQuote(std::string_view line, std::size_t begin) {
    for (std::size_t at = begin + 1; at < line.size(); at += line[at] == '\\' ? 2 : 1) {
        if (line[at] == line[begin]) {
            return at;
        }
    }
    return none;
}

/// One in the word at `fault` and outside any string, or in a string that is never closed.
std::optional<std::size_t> quoteToBlame(std::string_view line, std::size_t fault) {
    constexpr std::string_view separators = " \t<>(){}[],;=";
    const std::size_t wordBegin = line.substr(0, fault).find_last_of(separators) + 1;
    const std::size_t wordEnd = line.find_first_of(separators, fault);
    for (std::size_t at = 0; at < std::min(wordEnd, line.size()); ++at) {
        if (line[at] == '"' || line[at] == '\'') {
            const std::size_t close = closingQuote(line, at);
            if (close == none) {
                return firstTypographicQuote(line, at, none);
            }
            at = close;
        } else if (at >= wordBegin && startsWithTypographicQuote(line.substr(at))) {
            return at;
        }
    }
    return std::nullopt;
}

/// To SQL, a word in such quotes is the name of a column or a table.
bool mayBeOfQuote(const Diagnostic& diagnostic) {
    const std::string_view state = diagnostic.state();
    return state == "42601" || state == "42703" || state == "42P01";
}

}  // namespace

void refuseWebPage(std::string_view document) {
    // <html> alone could be a relative IRI of Turtle.
    static const RE2 page(R"((?is)^(\xEF\xBB\xBF)?(\s|<\?xml[^>]*>|<!--(?:[^-]|-[^-])*-->)*)"
                          R"(<(!doctype\s+html|html\s|(html|head|body)>.*</(html|head|body)>))",
                          RE2::Latin1);
    constexpr std::size_t searched = std::size_t{64} << 10U;
    if (RE2::PartialMatch(document.substr(0, searched), page)) {
        Error error(ErrorCode::Syntax, "found an HTML page in place of the document at line 1");
        throw std::move(error).hint(
            "A download may have saved an error page, or a page about the file. Fetch the raw "
            "file.");
    }
}

void locateFault(Diagnostic& diagnostic, std::string_view text, std::size_t offset) {
    offset = std::min(offset, text.size());
    const std::size_t start = text.substr(0, offset).rfind('\n') + 1;
    const std::string_view line = text.substr(start, text.find('\n', offset) - start);
    if (const auto quote =
            mayBeOfQuote(diagnostic) ? quoteToBlame(line, offset - start) : std::nullopt) {
        offset = start + *quote;
        diagnostic = {.code = ErrorCode::Syntax,
                      .message = "syntax error: typographic quote in place of a straight one",
                      .hint = R"(Write " or '. Word processors and web pages curl them.)",
                      .context = std::move(diagnostic.context),
                      .span = diagnostic.span};
    }
    diagnostic.position = positionOf(text, offset);
}

}  // namespace starql
