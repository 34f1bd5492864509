// The keys of a view or a subquery.
#pragma once

#include <vector>

#include "pg/describing/relation.hpp"
#include "sql/select.hpp"

struct Query;

namespace starql::pg {

/// Over the query's outputs: what it groups by or makes distinct, or else the keys that it selects
/// of its only relation.
std::vector<sql::Key> keysOfQuery(const Query& query, Relations& relations);

}  // namespace starql::pg
