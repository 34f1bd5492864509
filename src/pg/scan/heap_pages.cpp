#include "pg/scan/heap_pages.hpp"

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

constexpr int entriesAfterDeadOne = 8;

Buffer& pinOf(IndexScanDesc scan) {
    return reinterpret_cast<IndexFetchHeapData*>(scan->xs_heapfetch)->xs_cbuf;
}

}  // namespace

Buffer HeapPages::buffer() const {
    return pinOf(scan_);
}

ItemPointer HeapPages::upcoming() {
    if (!std::exchange(ahead_, true)) {
        next_ = index_getnext_tid(scan_, ForwardScanDirection);
    }
    return next_;
}

std::size_t HeapPages::skip(std::span<BlockNumber> pages) {
    std::size_t count = 0;
    while (count < pages.size() && upcoming() != nullptr) {
        pages[count++] = ItemPointerGetBlockNumber(next_);
        ahead_ = false;
    }
    return count;
}

std::span<HeapTupleData> HeapPages::next(std::size_t limit) {
    if (upcoming() == nullptr) {
        return {};
    }
    const BlockNumber block = ItemPointerGetBlockNumber(next_);
    // The end of the index unpins the page, so it is pinned only afterwards.
    const std::size_t entries = singly_ > 0 ? takeEntry() : takeEntries(std::min(limit, maxTuples));
    pin(block);
    // Once the lock is gone, the pin alone keeps visible tuples in their places.
    LockBuffer(buffer(), BUFFER_LOCK_SHARE);
    const std::size_t visible = keepVisible(entries);
    LockBuffer(buffer(), BUFFER_LOCK_UNLOCK);
    for (std::size_t tuple = 0; tuple < visible; ++tuple) {
        pgstat_count_heap_fetch(scan_->indexRelation);
    }
    return {tuples_.data(), visible};
}

std::size_t HeapPages::takeEntries(std::size_t limit) {
    IndexScanDesc scan = scan_;
    const BlockIdData block = next_->ip_blkid;
    ItemPointer entry = next_;
    std::size_t count = 0;
    do {
        tuples_[count++].t_self = *entry;
        entry = index_getnext_tid(scan, ForwardScanDirection);
    } while (count < limit && entry != nullptr && BlockIdEquals(&entry->ip_blkid, &block));
    next_ = entry;
    return count;
}

std::size_t HeapPages::takeEntry() {
    tuples_.front().t_self = *next_;
    ahead_ = false;
    --singly_;
    return 1;
}

void HeapPages::pin(BlockNumber block) {
    const Buffer former = buffer();
    pinOf(scan_) = ReleaseAndReadBuffer(former, scan_->heapRelation, block);
    if (buffer() != former) {
        heap_page_prune_opt(scan_->heapRelation, buffer());
    }
}

/// On a page whose tuples all are visible. False if an entry leads to no tuple, as one may that is
/// older than a vacuum, or is redirected to an updated one.
bool HeapPages::locateAll(std::size_t entries) {
    Page page = BufferGetPage(buffer());
    const OffsetNumber lastOffset = PageGetMaxOffsetNumber(page);
    const Oid table = RelationGetRelid(scan_->heapRelation);
    for (HeapTupleData& tuple : std::span(tuples_).first(entries)) {
        const OffsetNumber offset = ItemPointerGetOffsetNumber(&tuple.t_self);
        if (offset > lastOffset) {
            return false;
        }
        ItemIdData item = *PageGetItemId(page, offset);
        if (!ItemIdIsNormal(&item)) {
            return false;
        }
        tuple.t_data = reinterpret_cast<HeapTupleHeader>(PageGetItem(page, &item));
        // The reader would otherwise wait for memory at each tuple in turn.
        __builtin_prefetch(tuple.t_data);
        tuple.t_len = ItemIdGetLength(&item);
        tuple.t_tableOid = table;
    }
    return true;
}

std::size_t HeapPages::keepVisible(std::size_t entries) {
    // A standby's snapshot may be older than the page's flag, and a serializable transaction must
    // lock each tuple that it reads.
    if (PageIsAllVisible(BufferGetPage(buffer())) && !scan_->xs_snapshot->takenDuringRecovery &&
        !IsolationIsSerializable() && locateAll(entries)) {
        return entries;
    }
    std::size_t visible = 0;
    for (std::size_t entry = 0; entry < entries; ++entry) {
        ItemPointerData place = tuples_[entry].t_self;
        HeapTupleData& tuple = tuples_[visible];
        bool dead = false;
        if (heap_hot_search_buffer(&place, scan_->heapRelation, buffer(), scan_->xs_snapshot,
                                   &tuple, &dead, true)) {
            tuple.t_self = place;
            ++visible;
        } else if (dead && !scan_->xactStartedInRecovery) {
            scan_->kill_prior_tuple = !ahead_;
            singly_ = entriesAfterDeadOne;
        }
    }
    return visible;
}

}  // namespace starql::pg
