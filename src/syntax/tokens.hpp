// The tokens that the query languages take from SPARQL 1.1 (section 19.8), over UTF-8 text.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace starql::syntax {

struct Token {
    std::size_t length = 0;  ///< In bytes of the source; never 0.
    std::string value;       ///< Without delimiters, and with escapes resolved.
};

/// Gives the longest token of its kind at the start of `text`, if there is one.
using Scanner = std::optional<Token> (*)(std::string_view text);

/// The length of the leading white space, no-break spaces and byte order marks.
std::size_t spaceLength(std::string_view text);
/// The same, with `#` comments.
std::size_t blankLength(std::string_view text);

/// A letter or an underscore, then letters, digits and underscores.
std::optional<Token> scanName(std::string_view text);
/// Letters, digits and underscores, in any order.
std::optional<Token> scanNameCharacters(std::string_view text);
/// A name that is not the start of a prefixed name, and so may be a keyword.
std::optional<Token> scanWord(std::string_view text);
/// `?name` or `$name`.
std::optional<Token> scanVariable(std::string_view text);
std::optional<Token> scanIri(std::string_view text);
/// `prefix:`, whose value has no colon.
std::optional<Token> scanPrefix(std::string_view text);
/// `prefix:local`, whose value keeps the colon. Either part may be empty.
std::optional<Token> scanPrefixedName(std::string_view text);
/// `_:label`.
std::optional<Token> scanBlankLabel(std::string_view text);
std::optional<Token> scanString(std::string_view text);
std::optional<Token> scanLanguage(std::string_view text);
/// An integer, a decimal or a double, with or without a sign.
std::optional<Token> scanNumber(std::string_view text);

/// `xsd:integer`, `xsd:decimal` or `xsd:double`, for the value of a number token.
std::string_view datatypeOfNumber(std::string_view number);

/// Whether the word that `text` starts with is one of `keywords`.
bool startsWithWord(std::string_view text, std::initializer_list<std::string_view> keywords);

}  // namespace starql::syntax
