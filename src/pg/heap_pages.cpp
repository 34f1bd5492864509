#include "pg/heap_pages.hpp"

#include <algorithm>
#include <utility>

extern "C" {
#include "access/heapam.h"
#include "access/relscan.h"
#include "access/xact.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "utils/rel.h"
}

namespace starql::pg {
namespace {

Buffer& pinOf(IndexScanDesc scan) {
    return reinterpret_cast<IndexFetchHeapData*>(scan->xs_heapfetch)->xs_cbuf;
}

}  // namespace

Buffer HeapPages::buffer() const {
    return pinOf(scan_);
}

ItemPointer HeapPages::upcoming() {
    if (!std::exchange(started_, true)) {
        next_ = index_getnext_tid(scan_, ForwardScanDirection);
    }
    return next_;
}

std::size_t HeapPages::skip(std::span<BlockNumber> pages) {
    std::size_t count = 0;
    while (count < pages.size() && upcoming() != nullptr) {
        pages[count++] = ItemPointerGetBlockNumber(next_);
        next_ = index_getnext_tid(scan_, ForwardScanDirection);
    }
    return count;
}

std::span<HeapTupleData> HeapPages::next(std::size_t limit) {
    if (upcoming() == nullptr) {
        return {};
    }
    const BlockNumber block = ItemPointerGetBlockNumber(next_);
    // The end of the index unpins the page, so it is pinned only afterwards.
    const std::size_t entries = takeEntries(block, std::min(limit, maxTuples));
    pin(block);
    // Once the lock is gone, the pin alone keeps visible tuples in their places.
    LockBuffer(buffer(), BUFFER_LOCK_SHARE);
    const std::size_t visible = keepVisible(entries);
    LockBuffer(buffer(), BUFFER_LOCK_UNLOCK);
    return {tuples_.data(), visible};
}

std::size_t HeapPages::takeEntries(BlockNumber block, std::size_t limit) {
    std::size_t count = 0;
    while (count < limit && next_ != nullptr && ItemPointerGetBlockNumber(next_) == block) {
        tuples_[count++].t_self = *next_;
        next_ = index_getnext_tid(scan_, ForwardScanDirection);
    }
    return count;
}

void HeapPages::pin(BlockNumber block) {
    const Buffer former = buffer();
    pinOf(scan_) = ReleaseAndReadBuffer(former, scan_->heapRelation, block);
    if (buffer() != former) {
        heap_page_prune_opt(scan_->heapRelation, buffer());
    }
}

std::size_t HeapPages::keepVisible(std::size_t entries) {
    Relation table = scan_->heapRelation;
    Page page = BufferGetPage(buffer());
    // A standby's snapshot may be older than the page's flag, and a serializable transaction must
    // lock each tuple that it reads.
    const bool allVisible = PageIsAllVisible(page) && !scan_->xs_snapshot->takenDuringRecovery &&
                            !IsolationIsSerializable();
    const OffsetNumber lastOffset = PageGetMaxOffsetNumber(page);
    std::size_t visible = 0;
    for (std::size_t entry = 0; entry < entries; ++entry) {
        ItemPointerData place = tuples_[entry].t_self;
        HeapTupleData& tuple = tuples_[visible];
        const OffsetNumber offset = ItemPointerGetOffsetNumber(&place);
        // An entry may be older than a vacuum, and a redirected one leads to an updated tuple.
        if (allVisible && offset <= lastOffset && ItemIdIsNormal(PageGetItemId(page, offset))) {
            ItemId item = PageGetItemId(page, offset);
            tuple.t_data = reinterpret_cast<HeapTupleHeader>(PageGetItem(page, item));
            // The reader would otherwise wait for memory at each tuple in turn.
            __builtin_prefetch(tuple.t_data);
            tuple.t_len = ItemIdGetLength(item);
            tuple.t_tableOid = RelationGetRelid(table);
        } else if (!heap_hot_search_buffer(&place, table, buffer(), scan_->xs_snapshot, &tuple,
                                           nullptr, true)) {
            continue;
        }
        tuple.t_self = place;
        pgstat_count_heap_fetch(scan_->indexRelation);
        ++visible;
    }
    return visible;
}

}  // namespace starql::pg
