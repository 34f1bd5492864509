#include "syntax/lars_tokens.hpp"

#include <algorithm>
#include <array>

#include <unicode/uchar.h>
#include <boost/locale/utf.hpp>

#include "base/characters.hpp"
#include "base/interrupt.hpp"

namespace starql::syntax::lars {
namespace {

constexpr std::array<std::string_view, 11> reserved{
    "not", "diamond", "box", "reset", "at", "in", "always", "now", "true", "false", "mod"};

/// Of a comment from a delimiter of two characters to `closing`; 0 if it is not closed.
std::size_t blockLength(std::string_view text, std::string_view closing) {
    const std::size_t end = text.find(closing, 2);
    return end == std::string_view::npos ? 0 : end + closing.size();
}

std::size_t commentLength(std::string_view text, bool afterOperand) {
    if (text.starts_with("/*")) {
        return blockLength(text, "*/");
    }
    if (text.starts_with("%*")) {
        return blockLength(text, "*%");
    }
    const bool toEndOfLine = text.starts_with("//") || (text.starts_with('%') && !afterOperand);
    return toEndOfLine ? std::min(text.find_first_of("\r\n"), text.size()) : 0;
}

/// `name` is valid UTF-8, and not empty.
bool startsWithCapital(std::string_view name) {
    const auto* first = name.begin();
    const auto code = boost::locale::utf::utf_traits<char>::decode_valid(first);
    return u_isupper(static_cast<UChar32>(code)) != 0;
}

std::size_t digitsLength(std::string_view text) {
    return std::min(text.find_first_not_of("0123456789"), text.size());
}

Token firstBytes(std::string_view text, std::size_t length) {
    return {length, std::string(text.substr(0, length))};
}

}  // namespace

std::size_t skipBlanks(std::string_view text, const Tree* previous) {
    const bool afterOperand =
        previous != nullptr && (previous->kind == Kind::Variable || previous->kind == Kind::Number);
    for (std::size_t length = 0;;) {
        length += spaceLength(text.substr(length));
        const std::size_t comment = commentLength(text.substr(length), afterOperand);
        if (comment == 0) {
            return length;
        }
        length += comment;
    }
}

std::optional<Token> scanLowerName(std::string_view text) {
    std::optional<Token> name = scanName(text);
    const bool fits = name && !text.starts_with('_') && !startsWithCapital(text) &&
                      std::ranges::find(reserved, name->value) == reserved.end();
    return fits ? name : std::nullopt;
}

std::optional<Token> scanCapitalName(std::string_view text) {
    std::optional<Token> name = scanName(text);
    return name && startsWithCapital(text) ? name : std::nullopt;
}

std::optional<Token> scanWord(std::string_view text) {
    const std::optional<Token> name = scanName(text);
    return name ? std::optional(Token{name->length, foldCase(name->value)}) : std::nullopt;
}

std::optional<Token> scanUnderscore(std::string_view text) {
    std::optional<Token> name = scanName(text);
    return name && name->value == "_" ? name : std::nullopt;
}

std::optional<Token> scanDirective(std::string_view text) {
    const std::optional<Token> name =
        text.starts_with('#') ? scanWord(text.substr(1)) : std::nullopt;
    return name ? std::optional(Token{1 + name->length, '#' + name->value}) : std::nullopt;
}

std::optional<Token> scanQuotedName(std::string_view text) {
    Token name;
    while (text.substr(name.length).starts_with('"')) {
        checkInterrupt();
        const std::size_t end = text.find('"', name.length + 1);
        if (end == std::string_view::npos) {
            return std::nullopt;
        }
        // Of a doubled quote, the second one is kept.
        const std::size_t begin = std::max<std::size_t>(name.length, 1);
        name.value += text.substr(begin, end - begin);
        name.length = end + 1;
    }
    return name.value.empty() ? std::nullopt : std::optional(name);
}

std::optional<Token> scanText(std::string_view text) {
    return text.starts_with('"') ? scanString(text) : std::nullopt;
}

std::optional<Token> scanDigits(std::string_view text) {
    const std::size_t length = digitsLength(text);
    return length > 0 ? std::optional(firstBytes(text, length)) : std::nullopt;
}

std::optional<Token> scanPoint(std::string_view text) {
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    const std::size_t digits = digitsLength(text.substr(sign));
    return digits > 0 ? std::optional(firstBytes(text, sign + digits)) : std::nullopt;
}

std::optional<Token> scanDecimal(std::string_view text) {
    const std::size_t whole = digitsLength(text);
    const bool point = whole > 0 && text.substr(whole).starts_with('.');
    const std::size_t fraction = point ? digitsLength(text.substr(whole + 1)) : 0;
    return fraction > 0 ? firstBytes(text, whole + 1 + fraction) : scanDigits(text);
}

}  // namespace starql::syntax::lars
