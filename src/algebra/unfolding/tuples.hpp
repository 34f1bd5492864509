// Tables that are read as they are, without a mapping.
#pragma once

#include "algebra/unfolding/scans.hpp"

namespace starql::algebra::unfolding {

/// All rows of the table that is the relation of a source's stream, stamped with their time.
Branch rowsOf(const sql::Table& table, std::size_t source, const ScanContext& context);

/// What replaces the node.
Node scansOf(const Tuples& tuples, ScanContext& context);

}  // namespace starql::algebra::unfolding
