// A query as one SELECT that runs without the extension.
#pragma once

#include <cstdint>
#include <string>

#include "engine/evaluation.hpp"
#include "pg/prepared_query.hpp"

namespace starql::pg {

enum class System : std::uint8_t { Postgresql, Spark };

/// It reads no table. A refusal names the mapping that causes it.
std::string translation(const QueryRequest& request, System system, const engine::Period& period,
                        Warnings& warnings);

}  // namespace starql::pg
