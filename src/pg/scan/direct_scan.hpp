// Reads the rest of a statement's rows from the table's pages, in place of the executor.
//
// The server has planned and started the statement and has given its first row. So the privileges
// are checked, the locks taken, and the snapshot and the index scan are the statement's own.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <boost/container/vector.hpp>

#include "pg/scan/heap_pages.hpp"
#include "pg/scan/tuple_layout.hpp"

struct Expr;
struct IndexScanState;
struct PortalData;

namespace starql::pg {

/// Whether the setting allows it, and the table is a heap without row security.
bool mayReadDirectly(const RelationData& table);

/// The column of the scanned table, from zero, if that is all that the expression is.
std::optional<int> columnOf(const Expr* expression);

class DirectScan {
public:
    /// Whether the statement is one B-tree scan of such a table, and computes no column that needs
    /// memory.
    static bool suits(const PortalData& portal);

    /// The portal must suit, must have given a row, and must not be fetched from again.
    explicit DirectScan(PortalData& portal);

    [[nodiscard]] bool exhausted() const { return pages_.exhausted(); }

    /// Reads the next rows of one page, `limit` at most, and returns their number.
    std::size_t next(std::size_t limit);

    /// A column of those rows.
    [[nodiscard]] const Datum* values(std::size_t column) const {
        return &values_[column * stride_];
    }
    /// Null if none of them is.
    [[nodiscard]] const bool* nulls(std::size_t column) const {
        return evaluated_ ? &nulls_[column * stride_] : nullptr;
    }

    /// The numbers of the pages that the next `count` entries of the index lead to, which it skips.
    std::vector<BlockNumber> pagesOfNext(std::size_t count);

private:
    /// Leaves the conditions and the columns to the executor. Returns the number of rows.
    std::size_t evaluate(std::span<HeapTupleData> tuples);

    PortalData& portal_;
    IndexScanState& node_;
    std::size_t width_;
    HeapPages pages_;
    /// If the columns are the table's own, and every tuple that fits it meets the conditions.
    std::optional<TupleLayout> layout_;
    bool evaluated_ = false;  ///< The current page did not fit it.
    std::size_t stride_ = 0;  ///< The room for each column.
    std::vector<Datum> values_;
    boost::container::vector<bool> nulls_;
};

}  // namespace starql::pg
