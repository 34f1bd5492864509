// The visible tuples that an index scan points to, a page of the table at a time.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "pg/postgres.hpp"

extern "C" {
#include "access/genam.h"
#include "access/htup_details.h"
#include "storage/buf.h"
}

namespace starql::pg {

/// Locks each page once for all its entries that follow each other in the index, where the executor
/// locks it for each row. It is called within `server`, under the scan's resource owner.
class HeapPages {
public:
    static constexpr std::size_t maxTuples = MaxHeapTuplesPerPage;

    /// Goes on with a forward scan of a B-tree over a heap, under an MVCC snapshot. The scan holds
    /// the pin of the current page, and so releases it when it ends.
    explicit HeapPages(IndexScanDesc scan) : scan_(scan) {}

    [[nodiscard]] bool exhausted() const { return ahead_ && next_ == nullptr; }

    /// Follows at most `limit` entries, which is positive. The tuples come in the order of the
    /// index, and last until the next call.
    std::span<HeapTupleData> next(std::size_t limit);

    /// Passes over the next entries, and notes the page of each. Returns their number.
    std::size_t skip(std::span<BlockNumber> pages);

    [[nodiscard]] Buffer buffer() const;

private:
    /// The entry that comes next, or null.
    ItemPointer upcoming();
    std::size_t takeEntries(std::size_t limit);
    std::size_t takeEntry();
    void pin(BlockNumber block);
    bool locateAll(std::size_t entries);
    std::size_t keepVisible(std::size_t entries);

    IndexScanDesc scan_;
    bool ahead_ = false;  ///< The scan stands at `next_`, and not at the entry before.
    ItemPointer next_ = nullptr;
    /// The index can mark an entry as dead, which spares later scans its page, only while the scan
    /// stands at it. So after a dead one, so many more are taken one by one.
    int singly_ = 0;
    std::array<HeapTupleData, maxTuples> tuples_{};
};

}  // namespace starql::pg
