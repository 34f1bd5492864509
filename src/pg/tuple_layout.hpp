// Where some columns lie in the tuples of a table, for those tuples that have a value in each.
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
    /// `columns` count from zero, and may repeat. `table` must outlive the layout.
    TupleLayout(TupleDesc table, std::span<const int> columns);

    /// False if the tuple has a null, or is older than one of the table's columns.
    [[nodiscard]] bool fits(const HeapTupleHeaderData& tuple) const {
        return (tuple.t_infomask & HEAP_HASNULL) == 0 &&
               HeapTupleHeaderGetNatts(&tuple) >= table_->natts;
    }

    /// The tuple must fit. Datums that are not passed by value point into it.
    void read(const HeapTupleHeaderData& tuple, Datum* values) {
        const char* data = reinterpret_cast<const char*>(&tuple) + tuple.t_hoff;
        if (fixed_ < offsets_.size()) {
            locate(data);
        }
        for (const Column& column : columns_) {
            *values++ = fetch_att(data + offsets_[column.number], column.byValue, column.length);
        }
    }

private:
    struct Column {
        int number;
        short length;
        bool byValue;
    };

    /// Finds the offsets that differ from tuple to tuple.
    void locate(const char* data);

    TupleDesc table_;
    std::vector<Column> columns_;
    std::vector<std::size_t> offsets_;  ///< Of the table's columns, through the last that is read.
    std::size_t fixed_ = 0;             ///< So many of them are the same in every tuple,
    std::size_t fixedEnd_ = 0;          ///< and those columns end here.
};

}  // namespace starql::pg
