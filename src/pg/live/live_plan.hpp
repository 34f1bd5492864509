// A registered query compiled for live runs, with what it takes to tell when that is out of date.
#pragma once

#include <string>
#include <vector>

#include "pg/live/relations.hpp"
#include "pg/live/static_watch.hpp"
#include "pg/prepared_query.hpp"

namespace starql::pg {

struct LivePlan {
    PreparedQuery prepared;
    std::vector<mapping::Stream> streams;  ///< The declared ones that it reads.
    std::vector<std::string> upstream;     ///< The queries that it reads, directly or not.
    /// The mappings of those streams whose facts need not have the time of their rows.
    std::vector<std::string> retimed;
    ReadRelations relations;
    StaticWatch staticWatch;
};

/// With the owner's rights. Throws if a stream's changes should be tracked and are not.
LivePlan compileLive(const std::string& name, const std::string& owner);

}  // namespace starql::pg
