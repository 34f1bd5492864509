#include "syntax/tokens.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <iterator>
#include <utility>

#include <boost/locale/utf.hpp>

#include "base/characters.hpp"
#include "base/interrupt.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::syntax {
namespace {

namespace utf = boost::locale::utf;
using Utf8 = utf::utf_traits<char>;
using CodePoint = utf::code_point;

constexpr CodePoint noBreakSpace = 0xA0;
constexpr CodePoint narrowNoBreakSpace = 0x202F;
constexpr CodePoint byteOrderMark = 0xFEFF;

bool isOneOf(CodePoint code, std::string_view ascii) {
    return code < 0x80 && ascii.find(static_cast<char>(code)) != std::string_view::npos;
}

bool isSpace(CodePoint code) {
    return isOneOf(code, " \t\r\n\f\v") || code == noBreakSpace || code == narrowNoBreakSpace ||
           code == byteOrderMark;
}

bool isHexDigit(CodePoint code) {
    return isDigit(code) || isOneOf(code, "abcdefABCDEF");
}

/// PN_CHARS_BASE, less the byte order mark.
bool isLetter(CodePoint code) {
    static constexpr std::array<std::pair<CodePoint, CodePoint>, 12> ranges{{
        {0xC0, 0xD6},
        {0xD8, 0xF6},
        {0xF8, 0x2FF},
        {0x370, 0x37D},
        {0x37F, 0x1FFF},
        {0x200C, 0x200D},
        {0x2070, 0x218F},
        {0x2C00, 0x2FEF},
        {0x3001, 0xD7FF},
        {0xF900, 0xFDCF},
        {0xFDF0, 0xFFFD},
        {0x10000, 0xEFFFF},
    }};
    if (code < 0x80) {
        return isAsciiLetter(code);
    }
    return code != byteOrderMark && std::ranges::any_of(ranges, [code](const auto& range) {
               return code >= range.first && code <= range.second;
           });
}

bool startsName(CodePoint code) {
    return isLetter(code) || code == '_';
}

bool continuesName(CodePoint code) {
    return startsName(code) || isDigit(code) || code == 0xB7 || (code >= 0x300 && code <= 0x36F) ||
           code == 0x203F || code == 0x2040;
}

bool continuesPrefixedName(CodePoint code) {
    return continuesName(code) || code == '-' || code == '.';
}

/// A place in a text. Each `take` moves on only if it succeeds.
class Cursor {
public:
    explicit Cursor(std::string_view text) : text_(text) {}

    [[nodiscard]] std::string_view taken() const { return text_.substr(0, at_); }
    [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
    [[nodiscard]] Token token(std::string_view value) const { return {at_, std::string(value)}; }

    bool take(std::string_view expected) {
        const bool found = rest().starts_with(expected);
        at_ += found ? expected.size() : 0;
        return found;
    }

    template <typename Predicate>
    bool takeIf(Predicate accepts) {
        checkInterrupt();
        const auto* next = text_.begin() + at_;
        const CodePoint code = Utf8::decode(next, text_.end());
        if (!utf::is_valid_codepoint(code) || !accepts(code)) {
            return false;
        }
        at_ = static_cast<std::size_t>(next - text_.begin());
        return true;
    }

    /// True if it took anything.
    template <typename Predicate>
    bool takeWhile(Predicate accepts) {
        const std::size_t start = at_;
        while (takeIf(accepts)) {
        }
        return at_ > start;
    }

    bool takeOneOf(std::string_view ascii) {
        return takeIf([ascii](CodePoint code) { return isOneOf(code, ascii); });
    }

    /// `takeIf`, which also appends the character to `value`.
    template <typename Predicate>
    bool copyIf(Predicate accepts, std::string& value) {
        const std::size_t start = at_;
        const bool found = takeIf(accepts);
        value += taken().substr(start);
        return found;
    }

    /// `\uXXXX` or `\UXXXXXXXX`. U+0000 is refused because PostgreSQL's text cannot hold it.
    bool copyUnicodeEscape(std::string& value) {
        Cursor ahead = *this;
        const std::size_t count = ahead.take("\\U") ? 8 : 4;
        if (count == 4 && !ahead.take("\\u")) {
            return false;
        }
        const std::string_view digits = ahead.rest().substr(0, count);
        std::uint32_t code = 0;
        const char* end = std::from_chars(digits.begin(), digits.end(), code, 16).ptr;
        if (std::cmp_not_equal(end - digits.begin(), count) || code == 0 ||
            !utf::is_valid_codepoint(code)) {
            return false;
        }
        Utf8::encode(code, std::back_inserter(value));
        at_ = ahead.at_ + count;
        return true;
    }

    /// A backslash and one of `escapes`, which stands for its counterpart in `meanings`.
    bool copyEscape(std::string_view escapes, std::string_view meanings, std::string& value) {
        Cursor ahead = *this;
        if (!ahead.take("\\") || !ahead.takeOneOf(escapes)) {
            return false;
        }
        value += meanings[escapes.find(ahead.taken().back())];
        *this = ahead;
        return true;
    }

    /// `%` and two hexadecimal digits, which stay as they are.
    bool copyPercentEscape(std::string& value) {
        Cursor ahead = *this;
        if (!ahead.take("%") || !ahead.takeIf(isHexDigit) || !ahead.takeIf(isHexDigit)) {
            return false;
        }
        value += ahead.taken().substr(at_);
        *this = ahead;
        return true;
    }

private:
    std::string_view text_;
    std::size_t at_ = 0;
};

/// The local part of a prefixed name, which may be empty.
Token scanLocalName(std::string_view text) {
    constexpr std::string_view escapable = "_~.-!$&'()*+,;=/?#@%";
    const auto inner = [](CodePoint code) {
        return continuesName(code) || code == '-' || code == ':';
    };
    Token local;
    if (text.starts_with('-') || text.starts_with('.')) {
        return local;
    }
    Cursor cursor(text);
    std::size_t kept = 0;  // A name does not end with a plain dot.
    while (true) {
        if (cursor.copyIf(inner, local.value) || cursor.copyPercentEscape(local.value) ||
            cursor.copyEscape(escapable, escapable, local.value)) {
            local.length = cursor.taken().size();
            kept = local.value.size();
        } else if (!cursor.copyIf([](CodePoint code) { return code == '.'; }, local.value)) {
            local.value.resize(kept);
            return local;
        }
    }
}

bool takeExponent(Cursor& cursor) {
    Cursor ahead = cursor;
    if (!ahead.takeOneOf("eE")) {
        return false;
    }
    ahead.takeOneOf("+-");
    if (!ahead.takeWhile(isDigit)) {
        return false;
    }
    cursor = ahead;
    return true;
}

}  // namespace

std::size_t spaceLength(std::string_view text) {
    Cursor cursor(text);
    cursor.takeWhile(isSpace);
    return cursor.taken().size();
}

std::size_t blankLength(std::string_view text) {
    Cursor cursor(text);
    while (true) {
        cursor.takeWhile(isSpace);
        if (!cursor.take("#")) {
            return cursor.taken().size();
        }
        cursor.take(cursor.rest().substr(0, cursor.rest().find_first_of("\r\n")));
    }
}

std::optional<Token> scanName(std::string_view text) {
    return Cursor(text).takeIf(startsName) ? scanNameCharacters(text) : std::nullopt;
}

std::optional<Token> scanNameCharacters(std::string_view text) {
    Cursor cursor(text);
    if (!cursor.takeWhile(continuesName)) {
        return std::nullopt;
    }
    return cursor.token(cursor.taken());
}

std::optional<Token> scanWord(std::string_view text) {
    return scanPrefix(text) ? std::nullopt : scanName(text);
}

std::optional<Token> scanVariable(std::string_view text) {
    Cursor cursor(text);
    if (!cursor.takeOneOf("?$") || !cursor.takeWhile(continuesName)) {
        return std::nullopt;
    }
    return cursor.token(cursor.taken().substr(1));
}

std::optional<Token> scanIri(std::string_view text) {
    const auto plain = [](CodePoint code) { return code > ' ' && !isOneOf(code, "<>\"{}|^`\\"); };
    Cursor cursor(text);
    if (!cursor.take("<")) {
        return std::nullopt;
    }
    std::string value;
    while (!cursor.take(">")) {
        if (!cursor.copyIf(plain, value) && !cursor.copyUnicodeEscape(value)) {
            return std::nullopt;
        }
    }
    return cursor.token(value);
}

std::optional<Token> scanPrefix(std::string_view text) {
    Cursor cursor(text);
    if (cursor.takeIf(isLetter)) {
        cursor.takeWhile(continuesPrefixedName);
    }
    const std::string_view prefix = cursor.taken();
    if (prefix.ends_with('.') || !cursor.take(":")) {
        return std::nullopt;
    }
    return cursor.token(prefix);
}

std::optional<Token> scanPrefixedName(std::string_view text) {
    std::optional<Token> name = scanPrefix(text);
    if (name) {
        const Token local = scanLocalName(text.substr(name->length));
        name->length += local.length;
        name->value += ':' + local.value;
    }
    return name;
}

std::optional<Token> scanBlankLabel(std::string_view text) {
    Cursor cursor(text);
    if (!cursor.take("_:") ||
        !cursor.takeIf([](CodePoint code) { return startsName(code) || isDigit(code); })) {
        return std::nullopt;
    }
    cursor.takeWhile(continuesPrefixedName);
    const std::size_t length = cursor.taken().find_last_not_of('.') + 1;
    return Token{length, std::string(text.substr(2, length - 2))};
}

std::optional<Token> scanString(std::string_view text) {
    Cursor cursor(text);
    if (!cursor.take(R"(""")") && !cursor.take("'''") && !cursor.takeOneOf("\"'")) {
        return std::nullopt;
    }
    const std::string_view quote = cursor.taken();
    const std::string_view barred = quote.size() == 1 ? "\\\r\n" : "\\";
    const auto plain = [barred](CodePoint code) { return code != 0 && !isOneOf(code, barred); };
    std::string value;
    while (!cursor.take(quote)) {
        if (!cursor.copyIf(plain, value) && !cursor.copyUnicodeEscape(value) &&
            !cursor.copyEscape("tbnrf\"'\\", "\t\b\n\r\f\"'\\", value)) {
            return std::nullopt;
        }
    }
    return cursor.token(value);
}

std::optional<Token> scanLanguage(std::string_view text) {
    const auto alphanumeric = [](CodePoint code) { return isAsciiLetter(code) || isDigit(code); };
    Cursor cursor(text);
    if (!cursor.take("@") || !cursor.takeWhile(isAsciiLetter)) {
        return std::nullopt;
    }
    for (Cursor ahead = cursor; ahead.take("-") && ahead.takeWhile(alphanumeric);) {
        cursor = ahead;
    }
    return cursor.token(cursor.taken().substr(1));
}

std::optional<Token> scanNumber(std::string_view text) {
    Cursor cursor(text);
    cursor.takeOneOf("+-");
    const bool whole = cursor.takeWhile(isDigit);
    Cursor ahead = cursor;
    const bool fraction = ahead.take(".") && ahead.takeWhile(isDigit);
    if (!whole && !fraction) {
        return std::nullopt;
    }
    // A dot with nothing after it ends the triple instead.
    if (takeExponent(ahead) || fraction) {
        cursor = ahead;
    }
    return cursor.token(cursor.taken());
}

std::string_view datatypeOfNumber(std::string_view number) {
    if (number.find_first_of("eE") != std::string_view::npos) {
        return rdf::xsd::doubleFloat;
    }
    return number.find('.') != std::string_view::npos ? rdf::xsd::decimal : rdf::xsd::integer;
}

bool startsWithWord(std::string_view text, std::initializer_list<std::string_view> keywords) {
    const std::optional<Token> word = scanWord(text);
    return word && std::ranges::any_of(keywords, [&](std::string_view keyword) {
               return equalsIgnoringCase(word->value, keyword);
           });
}

}  // namespace starql::syntax
