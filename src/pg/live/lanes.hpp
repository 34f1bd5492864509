// Which worker of a database serves which query.
#pragma once

#include <vector>

#include "pg/live/board.hpp"
#include "pg/live/run_record.hpp"

namespace starql::pg {

struct Assignment {
    Lanes wanted = 0;
    std::vector<RunRecord> own;  ///< Each after the queries that it reads.
};

/// Every worker comes to the same division of the runs that have a ticket. A cascade stays in one
/// lane, and the queries of an unavailable lane go to the first that is not.
Assignment assign(std::vector<RunRecord> runs, int laneCount, Lanes unavailable, int ownLane);

}  // namespace starql::pg
