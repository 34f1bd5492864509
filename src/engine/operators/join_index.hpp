#pragma once

#include "algebra/plan.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {

/// One input of a join: a bag of rows, found by their key.
class JoinIndex {
public:
    struct Entry {
        std::int64_t multiplicity = 0;
        std::int64_t partners = 0;  ///< For an anti-join or outer join: how many right rows match.
        Slot bucket = noSlot;
        Slot previous = noSlot;
        Slot next = noSlot;
    };

    JoinIndex(const algebra::KeyedColumns& columns, std::pmr::memory_resource* memory);

    /// The entry of an input row; a new one has multiplicity 0.
    RowSet::Insertion insert(Row row);
    /// Adds to an entry's multiplicity, and removes the entry at 0.
    void change(Slot entry, std::int64_t multiplicity);
    void clear();

    /// The first entry whose key equals the given columns of `row`, or `noSlot`.
    [[nodiscard]] Slot first(Row row, ColumnList key) const {
        const Slot bucket = buckets_.find(row, key);
        return bucket == noSlot ? noSlot : buckets_.at(bucket);
    }

    /// Notes the kept columns of each row's partner, or null, until a row has several. Returns the
    /// number of the rows before that one. The key has a column or more.
    std::size_t findOnlyPartners(RowsToRead rows, ColumnList key, const Value** partners) const;

    [[nodiscard]] const RowSet& entries() const { return entries_; }
    Entry& at(Slot entry) { return entries_.at(entry); }
    [[nodiscard]] Row kept(Slot entry) const { return entries_[entry].first(columns_.kept.size()); }

private:
    const algebra::KeyedColumns& columns_;
    algebra::Columns stored_;  ///< The kept columns, then the rest of the key.
    RowMap<Slot> buckets_;     ///< The head of each key's list.
    RowMap<Entry> entries_;
};

}  // namespace starql::engine
