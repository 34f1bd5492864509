// Turns the bytes of a document into UTF-8, the only encoding that the readers take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace starql::rdf {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view noBreakSpace = "\xC2\xA0";

constexpr std::string_view withoutByteOrderMark(std::string_view text) {
    return text.substr(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
}

/// What a document that is not UTF-8, and does not say what it is, is taken for.
enum class Fallback : std::uint8_t { None, Latin1 };

/// A byte order mark, which is dropped, or an XML declaration decides the encoding; otherwise it is
/// UTF-8. An invalid byte or a NUL throws 42601, with its line and column.
std::string decodeDocument(std::string_view bytes, Fallback fallback = Fallback::None);

/// Whether PostgreSQL text can hold the code point: it is not NUL, a surrogate or beyond Unicode.
constexpr bool isStorable(char32_t code) {
    return code != 0 && (code < 0xD800 || code > 0xDFFF) && code <= 0x10FFFF;
}

/// One step through UTF-8 text.
struct Character {
    char32_t code = 0;
    std::size_t size = 0;  ///< In bytes; 0 where the text is empty or not well formed.
};

Character firstCharacter(std::string_view text);

/// The length of the longest prefix that PostgreSQL can hold: well-formed UTF-8 without NUL.
std::size_t validPrefix(std::string_view text);

/// Throws as `decodeDocument` does unless that prefix is the whole text.
void requireUtf8(std::string_view text);

}  // namespace starql::rdf
