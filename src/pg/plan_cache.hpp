// The queries that the session has prepared, kept for as long as their model is current.
#pragma once

#include <cstdint>
#include <memory>

#include "pg/prepared_query.hpp"

namespace starql::pg {

/// The request prepared against the current model, now or earlier; its warnings are added either
/// way. The relations that it relies on are locked until the transaction ends.
std::shared_ptr<const PreparedQuery> acquireQuery(const QueryRequest& request, Warnings& warnings);

struct PlanCacheStatistics {
    std::int64_t made = 0;
    std::int64_t reused = 0;
    std::int64_t kept = 0;
};

PlanCacheStatistics planCacheStatistics();

}  // namespace starql::pg
