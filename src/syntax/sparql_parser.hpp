// Reads SPARQL queries over one basic graph pattern and its filters.
#pragma once

#include <string_view>

#include "syntax/tree.hpp"

namespace starql::syntax {

/// A `Kind::Script`. Throws as `parseStarql` does, and 0A000 for the other constructs of SPARQL.
Tree parseSparql(std::string_view text);

}  // namespace starql::syntax
