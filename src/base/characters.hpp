// ASCII's classes and cases, which no locale changes, and the boundaries of UTF-8.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace starql {

// These three take a byte or a code point.

constexpr bool isDigit(std::int64_t code) {
    return code >= '0' && code <= '9';
}

constexpr bool isAsciiLetter(std::int64_t code) {
    return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z');
}

constexpr bool isAsciiLetterOrDigit(std::int64_t code) {
    return isAsciiLetter(code) || isDigit(code);
}

constexpr bool startsCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

constexpr char foldLetter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// ASCII letters in lower case, as SQL folds an unquoted name.
inline std::string foldCase(std::string_view text) {
    std::string folded(text);
    std::ranges::transform(folded, folded.begin(), foldLetter);
    return folded;
}

inline bool equalsIgnoringCase(std::string_view left, std::string_view right) {
    return std::ranges::equal(left, right, {}, foldLetter, foldLetter);
}

}  // namespace starql
