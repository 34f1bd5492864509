#include "syntax/r2rml_strings.hpp"

#include <optional>
#include <vector>

#include <fmt/format.h>
#include <re2/re2.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "base/interrupt.hpp"

namespace starql::syntax::r2rml {
namespace {

constexpr std::string_view quotingHint =
    "Put a name in double quotes unless it has only letters, digits and underscores.";

std::optional<Placeholder> takeIdentifier(re2::StringPiece& text, Span span) {
    static const RE2 regular(R"(([\pL_][\pL\pN\pM_$]*))");
    static const RE2 inQuotes(R"re("((?:[^"]|"")+)")re");
    Placeholder identifier{.span = span};
    if (RE2::Consume(&text, regular, &identifier.name)) {
        return identifier;
    }
    if (!RE2::Consume(&text, inQuotes, &identifier.name)) {
        return std::nullopt;
    }
    boost::replace_all(identifier.name, "\"\"", "\"");
    identifier.quoted = true;
    return identifier;
}

[[noreturn]] void refuseTemplate(std::string_view fault, Span span) {
    throw Error(ErrorCode::Syntax, "invalid template: {}", fault)
        .at(span)
        .hint(
            R"(Escape a literal brace or backslash with a backslash, which Turtle doubles: "\\{".)");
}

/// Removes the text before the next unescaped brace, and returns it without its escapes.
std::string takeUntilBrace(std::string_view& text, Span span) {
    std::string plain;
    for (; !text.empty() && text[0] != '{' && text[0] != '}'; text.remove_prefix(1)) {
        checkInterrupt();
        if (text[0] == '\\') {
            text.remove_prefix(1);
            if (text.substr(0, 1).find_first_of("{}\\") != 0) {
                refuseTemplate("a backslash escapes nothing", span);
            }
        }
        plain += text[0];
    }
    return plain;
}

std::string delimited(std::string_view name) {
    return '"' + boost::replace_all_copy(std::string(name), "\"", "\"\"") + '"';
}

}  // namespace

Placeholder parseColumnName(std::string_view text, Span span) {
    re2::StringPiece rest(text);
    const auto name = takeIdentifier(rest, span);
    if (!name || !rest.empty()) {
        throw Error(ErrorCode::Syntax, "\"{}\" is not a valid column name", text)
            .at(span)
            .hint(std::string(quotingHint));
    }
    return *name;
}

std::string delimitTableName(std::string_view text, Span span) {
    static const RE2 dot(R"(\s*\.\s*)");
    re2::StringPiece rest(text);
    std::vector<std::string> parts;
    while (const auto part = takeIdentifier(rest, span)) {
        parts.push_back(delimited(folded(*part)));
        if (rest.empty()) {
            return fmt::to_string(fmt::join(parts, "."));
        }
        if (parts.size() == 3 || !RE2::Consume(&rest, dot)) {
            break;
        }
    }
    throw Error(ErrorCode::Syntax, "\"{}\" is not a valid table name", text)
        .at(span)
        .hint(fmt::format("{} A query belongs in rr:sqlQuery.", quotingHint));
}

TargetTerm parseTemplate(std::string_view text, Span span) {
    TargetTerm term{.fixed = {takeUntilBrace(text, span)}, .span = span};
    const auto take = [&](char brace) {
        if (!text.starts_with(brace)) {
            refuseTemplate("its braces do not match", span);
        }
        text.remove_prefix(1);
        return takeUntilBrace(text, span);
    };
    while (!text.empty()) {
        const std::string name = take('{');
        term.fixed.push_back(take('}'));
        term.columns.push_back(parseColumnName(name, span));
    }
    return term;
}

std::string parseLanguageTag(std::string_view text, Span span) {
    // The grammar allows longer primary subtags, but none is registered.
    static const RE2 tag("([a-z]{2,3}|[ix]-[a-z0-9]{1,8})(-[a-z0-9]{1,8})*");
    std::string lower = boost::to_lower_copy(std::string(text), std::locale::classic());
    if (!RE2::FullMatch(lower, tag)) {
        throw Error(ErrorCode::Syntax, "\"{}\" is not a valid language tag", text)
            .at(span)
            .hint(R"(Use a tag of BCP 47, such as "en" or "de-CH".)");
    }
    return lower;
}

std::string folded(const Placeholder& identifier) {
    return identifier.quoted ? identifier.name
                             : boost::to_lower_copy(identifier.name, std::locale::classic());
}

}  // namespace starql::syntax::r2rml
