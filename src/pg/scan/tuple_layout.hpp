// Where some columns lie in those tuples of a table that have no null among their first columns.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "pg/postgres.hpp"

extern "C" {
#include "access/htup_details.h"
#include "access/tupdesc.h"
}

namespace starql::pg {

class TupleLayout {
public:
    /// `columns` count from zero, may repeat, and lie among the table's first `leading` ones.
    /// `table` must outlive the layout.
    TupleLayout(TupleDesc table, std::vector<int> columns, int leading);

    /// False if one of the leading columns is null in some tuple, or was added after it.
    [[nodiscard]] bool fits(std::span<const HeapTupleData> tuples) const;

    /// Writes one column after another, each with room for `stride` datums. The tuples must fit,
    /// and be of one page. Datums that are not passed by value point into it.
    void read(std::span<const HeapTupleData> tuples, Datum* values, std::size_t stride) const;

private:
    TupleDesc table_;
    std::vector<int> columns_;
    int leading_;
    std::vector<std::size_t> offsets_;  ///< Of those first columns that have a fixed length,
    std::size_t fixedEnd_ = 0;          ///< and where they end.
};

}  // namespace starql::pg
