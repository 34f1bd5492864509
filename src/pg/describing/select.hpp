// An analysed source as tables, equalities, conditions and outputs.
#pragma once

#include "pg/describing/relation.hpp"
#include "sql/select.hpp"

struct Query;

namespace starql::pg {

/// An inner join of relations, and of subqueries that are such joins, is taken apart. Anything else
/// becomes one table with a subquery. Call it inside a `SettingsScope`.
sql::Select describeSelect(Query& query, Relations& relations);

}  // namespace starql::pg
