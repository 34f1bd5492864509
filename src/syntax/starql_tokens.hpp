// The tokens that STARQL adds to those of SPARQL. Most of its keywords can also be names.
#pragma once

#include <optional>
#include <string_view>

#include "syntax/tokens.hpp"

namespace starql::syntax {

/// `?x`, `$x`, or a bare name that could not be taken for a keyword.
std::optional<Token> scanAnyVariable(std::string_view text);

/// `?x`, `$x` or any name at all, for places where nothing else can stand.
std::optional<Token> scanLabel(std::string_view text);

/// A name that does not begin a clause.
std::optional<Token> scanSourceName(std::string_view text);

/// The name of a function or a macro: names joined by dots, but no connective or clause. `IF` is
/// one only before a list of arguments.
std::optional<Token> scanCallName(std::string_view text);

// An IRI that a bracket follows at once. After a space, the bracket begins the next item of SELECT.
std::optional<Token> scanCalledIri(std::string_view text);
std::optional<Token> scanCalledPrefixedName(std::string_view text);

/// A number with letters attached, such as `5m`. Lowering checks the unit.
std::optional<Token> scanShortDuration(std::string_view text);

}  // namespace starql::syntax
