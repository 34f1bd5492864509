// SQL over the sources of mappings, rewritten for Spark from the server's analysis of it.
#pragma once

#include <string>

#include "sql/target.hpp"

namespace starql::pg {

/// A `sql::Rewriter`, for a SELECT whose names are on `searchPath`. The relations of schema
/// `public` lose their schema, and all others keep it.
std::string sparkSelect(const sql::Target& spark, const std::string& select,
                        const std::string& searchPath);

}  // namespace starql::pg
