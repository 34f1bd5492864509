// Spares the sort of a table that has no time index, but was written in about the order of time.
#pragma once

#include <cstddef>

#include "base/time.hpp"

struct PortalData;

namespace starql::pg {

/// For the portal of a statement that gives the rows in `range` in no order, with their time first,
/// and has given none yet. Looks at the times in the table, and returns whether the portal will
/// give them in order within `reach`, as engine/near_order.hpp has it. It then visits only their
/// pages. Otherwise it is of no further use.
bool confineToOrderedPages(PortalData& portal, TimeRange range, std::size_t reach);

}  // namespace starql::pg
