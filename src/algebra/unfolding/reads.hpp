// Lets the scans of the same rows share one statement, so that each row is read once.
#pragma once

#include <span>
#include <vector>

#include "algebra/script.hpp"
#include "algebra/unfolding/selection.hpp"

namespace starql::algebra::unfolding {

/// The index of the read among `reads`, which gain it if they lack its statement.
std::size_t intern(Read read, std::vector<Read>& reads);

/// On entry, `Scan::read` indexes `selections`, and the columns of a scan's terms index the fields
/// of its selection. On return they refer to `reads`, which gains the statements that it lacked.
void shareReads(Node& root, std::span<const Selection> selections, std::vector<Read>& reads);

}  // namespace starql::algebra::unfolding
