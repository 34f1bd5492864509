// Removes duplicates before a join, in which they would multiply.
#pragma once

#include <deque>
#include <span>

#include "algebra/unfolding/branch.hpp"
#include "mapping/stream.hpp"

namespace starql::algebra::unfolding {

/// Where a statement would join several tables that repeat their solutions, puts a SELECT DISTINCT
/// in the place of all but one, as far as their columns have an equality. `subqueries` gains these,
/// and must outlive the branch.
void distinguishEarly(Branch& branch, std::span<const mapping::Stream> streams,
                      std::deque<sql::Table>& subqueries);

}  // namespace starql::algebra::unfolding
