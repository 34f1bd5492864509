#include "engine/operators/join_index.hpp"

namespace starql::engine {
namespace {

algebra::Columns storedColumns(const algebra::KeyedColumns& columns) {
    algebra::Columns stored = columns.kept;
    for (const std::size_t column : columns.key) {
        if (std::ranges::count(stored, column) == 0) {
            stored.push_back(column);
        }
    }
    return stored;
}

}  // namespace

JoinIndex::JoinIndex(const algebra::KeyedColumns& columns, std::pmr::memory_resource* memory)
    : columns_(columns),
      stored_(storedColumns(columns)),
      buckets_(columns.key.size(), memory),
      entries_(stored_.size(), memory) {}

RowSet::Insertion JoinIndex::insert(Row row) {
    const RowSet::Insertion entry = entries_.insert(row, stored_);
    if (entry.fresh) {
        const RowSet::Insertion bucket = buckets_.insert(row, columns_.key);
        Slot& head = buckets_.at(bucket.slot);
        at(entry.slot) = {.bucket = bucket.slot, .next = bucket.fresh ? noSlot : head};
        if (!bucket.fresh) {
            at(head).previous = entry.slot;
        }
        head = entry.slot;
    }
    return entry;
}

void JoinIndex::change(Slot entry, std::int64_t multiplicity) {
    Entry& changed = at(entry);
    changed.multiplicity += multiplicity;
    if (changed.multiplicity != 0) {
        return;
    }
    if (changed.next != noSlot) {
        at(changed.next).previous = changed.previous;
    }
    if (changed.previous != noSlot) {
        at(changed.previous).next = changed.next;
    } else if (changed.next != noSlot) {
        buckets_.at(changed.bucket) = changed.next;
    } else {
        buckets_.erase(changed.bucket);
    }
    entries_.erase(entry);
}

std::size_t JoinIndex::findOnlyPartners(RowsToRead rows, ColumnList key,
                                        const Value** partners) const {
    for (std::size_t i = 0; i < rows.size; ++i) {
        const Slot entry = first(rows[i], key);
        if (entry == noSlot) {
            partners[i] = nullptr;
        } else if (entries_.at(entry).next == noSlot && entries_.at(entry).multiplicity == 1) {
            partners[i] = entries_[entry].data();
        } else {
            return i;
        }
    }
    return rows.size;
}

void JoinIndex::clear() {
    buckets_.clear();
    entries_.clear();
}

}  // namespace starql::engine
