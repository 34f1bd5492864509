// The mappings that a script's statements come from, and what running those needs.
#pragma once

#include <string>
#include <vector>

#include "algebra/script.hpp"
#include "pg/model/model_cache.hpp"

namespace starql::pg {

std::vector<const MappingOrigin*> mappingsOf(const algebra::Script& script,
                                             const SessionModel& model);

/// See `PreparedQuery::searchPath`.
std::string searchPathOf(const std::vector<const MappingOrigin*>& mappings,
                         const std::string& ofTables = "");

}  // namespace starql::pg
