// What the windows that watch a stream's elements ask of the database.
#pragma once

#include <optional>
#include <span>

#include "algebra/script.hpp"
#include "algebra/unfolding/partition.hpp"
#include "sql/time_column.hpp"

namespace starql::algebra::unfolding {

/// The stamp's column, if it is the stream's own time column.
std::optional<sql::ColumnRef> ownTimeOf(const Branch& branch, const Stamp& stamp);

/// The read for `Source::elements`, given the rows of the source that yield a triple. Those are its
/// elements, except that a numbered window counts every row of the stream's relation.
std::optional<Read> elementsOf(const Source& source, std::span<const Branch> branches);

/// For the scan of a component in a numbered window. Throws 0A000 unless the component reads the
/// stream's relation itself, and takes its time from it.
sql::Ranking rankingOf(const Branch& branch, const Component& component, const Stamp& stamp);

}  // namespace starql::algebra::unfolding
