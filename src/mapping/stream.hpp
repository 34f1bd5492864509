// A declared stream: a relation whose rows have a time.
#pragma once

#include <string>

#include "base/time.hpp"
#include "sql/select.hpp"

namespace starql::mapping {

struct Stream {
    std::string name;
    std::string iri;  ///< Empty if it has none.
    sql::RelationName relation;
    std::string timeColumn;
    std::string timeZone = "UTC";  ///< Of `timestamp` and `date` times, as `AT TIME ZONE` takes it.
    Duration timeUnit = oneSecond;  ///< What a numeric time counts from the Unix epoch; positive.
    std::string orderColumn;        ///< Orders the rows of one time; empty if nothing does.
    bool holdsRdf = false;          ///< Its rows are the triples that were pushed to it.

    // For live queries.
    Duration lateness = 0;
    Duration idleTimeout = 0;
    bool trackChanges = false;

    bool operator==(const Stream&) const = default;
};

}  // namespace starql::mapping
