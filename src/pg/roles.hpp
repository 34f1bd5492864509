// Whom queries belong to, and how the private tables are reached on their behalf.
#pragma once

#include <string>

#include "pg/server_types.hpp"
#include "pg/spi.hpp"

namespace starql::pg {

std::string currentRole();

/// Throws 42704 if there is none.
Oid roleNamed(const std::string& name);

/// Whether the current role has the rights of the one called `owner`.
bool actsFor(const std::string& owner);

/// Throws 42501 unless it does.
void checkOwner(const std::string& query, const std::string& owner);

/// Whether the extension exists in this database.
bool isInstalled();

/// Runs a statement as the owner of the private tables, so `sql` must hold nothing that a user
/// wrote. Its plan is kept.
std::vector<Row> runPrivately(std::string_view sql, std::initializer_list<Field> parameters = {},
                              Sight sight = Sight::Transaction);

}  // namespace starql::pg
