// The tokens of LARS. Unlike those of the query languages, its keywords are in lower case only.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "syntax/tokens.hpp"
#include "syntax/tree.hpp"

namespace starql::syntax::lars {

/// A `Skipper`. It stops at a `%` that is the remainder of `previous`, and at a comment that is not
/// closed.
std::size_t skipBlanks(std::string_view text, const Tree* previous);

/// A predicate or a constant: it starts with a letter that is no capital, and is not reserved.
std::optional<Token> scanLowerName(std::string_view text);
std::optional<Token> scanCapitalName(std::string_view text);
/// `_` alone.
std::optional<Token> scanUnderscore(std::string_view text);

/// A name in any case, whose value is in small letters.
std::optional<Token> scanWord(std::string_view text);
/// `#name`, whose value keeps the `#`.
std::optional<Token> scanDirective(std::string_view text);
/// A delimited identifier of SQL.
std::optional<Token> scanQuotedName(std::string_view text);
/// A string in double quotes.
std::optional<Token> scanText(std::string_view text);

std::optional<Token> scanDigits(std::string_view text);
/// Digits, perhaps after a minus sign.
std::optional<Token> scanPoint(std::string_view text);
/// Digits, perhaps with a decimal point between them.
std::optional<Token> scanDecimal(std::string_view text);

}  // namespace starql::syntax::lars
