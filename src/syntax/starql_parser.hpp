// Reads STARQL in all of its published dialects.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/tree.hpp"

namespace starql::syntax {

/// A `Kind::Script`. Throws, with a line and a column, 42601 for wrong text, and 54000 for text
/// that is longer than `maxTokens` or nested deeper than `maxNesting`.
Tree parseStarql(std::string_view text);

/// The names of the script's queries in order, as written; empty for a query that has none.
std::vector<std::string> streamNames(std::string_view text);

}  // namespace starql::syntax
