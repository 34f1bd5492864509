// Reads SPARQL 1.1 queries, and their stream dialects RSP-QL, C-SPARQL and CQELS.
#pragma once

#include <string_view>

#include "syntax/dialect.hpp"
#include "syntax/tree.hpp"

namespace starql::syntax {

/// A `Kind::Script`. `Auto` takes the constructs of every dialect, and the others only their own.
/// Throws as `parseStarql` does, and 0A000 for SERVICE, updates and what else is not offered.
/// The scope of variables and blank nodes is for lowering to check, and so are functions and units.
Tree parseSparql(std::string_view text, Dialect dialect = Dialect::Auto);

/// The name that REGISTER gives, or the last part of its IRI. Empty if there is none.
std::string registeredName(const Tree& script);

}  // namespace starql::syntax
