// The search paths that definitions keep, so that a name means the same whoever runs the query.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "pg/scope.hpp"
#include "pg/server_types.hpp"

namespace starql::pg {

/// The session's `search_path` as it means the same to every role: the schemas that it stands for
/// now, without `$user` and the temporary one.
std::string currentSearchPath();

/// For resolving the names of a definition that has that path.
Setting settingFor(const std::string& searchPath);

/// For running definitions that have those: `pg_catalog` comes first and temporary objects last.
std::string joinedPath(const std::set<std::string>& paths);

struct Schema {
    const char* name;
    Oid oid;
    bool usable;
};

/// Those that exist, in order.
std::vector<Schema> schemasOf(const std::string& searchPath);

}  // namespace starql::pg
