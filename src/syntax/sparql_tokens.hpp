// The tokens that only SPARQL and its stream dialects have.
#pragma once

#include <optional>
#include <string_view>

#include "syntax/tokens.hpp"

namespace starql::syntax {

/// Digits alone.
std::optional<Token> scanInteger(std::string_view text);

/// A number without a sign.
std::optional<Token> scanUnsigned(std::string_view text);

/// Any word but those that go on with a query after a list of conditions.
std::optional<Token> scanFunctionName(std::string_view text);

/// Any word but those that go on with a window after a number. Lowering checks the unit.
std::optional<Token> scanUnit(std::string_view text);

/// What looks like an ISO 8601 duration, such as `PT1.5S`. Lowering checks its form.
std::optional<Token> scanIsoDuration(std::string_view text);

/// A word that starts nothing but an update.
std::optional<Token> scanUpdateKeyword(std::string_view text);

}  // namespace starql::syntax
