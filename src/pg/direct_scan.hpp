// Reads the rest of a statement's rows from the table's pages, in place of the executor.
//
// The server has planned and started the statement and has given its first row. So the privileges
// are checked, the locks taken, and the snapshot and the index scan are the statement's own.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <boost/container/vector.hpp>

#include "pg/heap_pages.hpp"
#include "pg/tuple_layout.hpp"

struct IndexScanState;
struct PortalData;

namespace starql::pg {

class DirectScan {
public:
    /// Whether the setting allows it, and the statement is one B-tree scan of a heap that has no
    /// row security, and computes no column that needs memory.
    static bool suits(const PortalData& portal);

    /// The portal must suit, must have given a row, and must not be fetched from again.
    explicit DirectScan(PortalData& portal);

    [[nodiscard]] bool exhausted() const { return pages_.exhausted(); }

    /// Calls `body(values, nulls)` for the next rows of one page, `limit` at most.
    template <typename Body>
    void next(std::size_t limit, Body body) {
        const std::size_t count = readPage(limit);
        for (std::size_t row = 0; row < count; ++row) {
            body(&values_[row * width_], &nulls_[row * width_]);
        }
    }

    /// The numbers of the pages that the next `count` entries of the index lead to, which it skips.
    std::vector<BlockNumber> pagesOfNext(std::size_t count);

private:
    std::size_t readPage(std::size_t limit);
    /// Leaves the conditions and the columns to the executor. False if the tuple is rejected.
    bool evaluate(HeapTupleData& tuple, Datum* values, bool* nulls);

    PortalData& portal_;
    IndexScanState& node_;
    std::size_t width_;
    HeapPages pages_;
    /// If the columns are the table's own, and every tuple without a null meets the conditions.
    std::optional<TupleLayout> layout_;
    std::vector<Datum> values_;
    boost::container::vector<bool> nulls_;
};

}  // namespace starql::pg
