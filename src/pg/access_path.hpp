// Chooses between the time index and a sort where the planner's statistics cannot.
#pragma once

#include <string>

#include "base/time.hpp"

struct PortalData;

namespace starql::pg {

/// Opens the portal of a stream's read.
///
/// The planner takes a cached table to be cheap in any order. But an index that leads to another
/// page for each row is several times slower than a sort, and a column's correlation does not tell
/// that from a table that is in order piece by piece, as after old rows have made room for new
/// ones. So a read of much of a large table first looks where its index leads.
PortalData* openInTimeOrder(const std::string& sql, TimeRange range);

}  // namespace starql::pg
