// Chooses between the time index and a pass over the table where the planner alone does not. All
// needs an `Spi`, and a `SettingsScope`.
#pragma once

#include <optional>
#include <span>

#include "algebra/script.hpp"
#include "base/time.hpp"
#include "sql/time_column.hpp"

struct PortalData;

namespace starql::pg {

struct Access {
    PortalData* portal;
    bool sorted;  ///< Otherwise its rows are in order only within the reach.
};

/// Opens the portal of a stream's read.
///
/// The planner takes a cached table to be cheap in any order. But an index that leads to another
/// page for each row is several times slower than a sort, and a column's correlation does not tell
/// that from a table that is in order piece by piece, as after old rows have made room for new
/// ones. Nor can it tell that a table needs next to no sorting. So a read of much of a large table
/// first looks at the order of its rows. `reach` is as in engine/near_order.hpp.
Access openStream(const algebra::Read& read, TimeRange range, std::size_t reach);

/// The oldest and the newest time of the rows, if there are any. Without an index it takes one
/// pass, which may be parallel.
std::optional<TimeRange> findExtent(std::span<const sql::TimedRows> inputs);

}  // namespace starql::pg
