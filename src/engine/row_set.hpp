// The hash table of every operator: a set of rows, each with a small number that stays its own.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <memory_resource>

#include <boost/unordered/unordered_flat_set.hpp>

#include "engine/rows.hpp"

namespace starql::engine {

/// Slots are dense, and reused after `erase`, so owners keep their data in vectors beside the set.
using Slot = std::uint32_t;
constexpr Slot noSlot = std::numeric_limits<Slot>::max();

class RowSet {
public:
    RowSet(std::size_t width, std::pmr::memory_resource* memory);
    RowSet(const RowSet&) = delete;
    RowSet& operator=(const RowSet&) = delete;
    ~RowSet() = default;

    [[nodiscard]] std::size_t size() const { return index_.size(); }
    /// One more than the greatest slot so far.
    [[nodiscard]] std::size_t slots() const { return rows_.size(); }
    Row operator[](Slot slot) const { return rows_[slot]; }

    /// The slot of the given columns of `row`, or `noSlot`.
    [[nodiscard, gnu::always_inline]] Slot find(Row row, ColumnList columns) const {
        if (columns.size() == 1) {
            const Value& only = row[columns.front()];
            const Slot hint = hintFor(only);
            if (hint < rows_.size() && rows_.all().values[hint] == only) [[likely]] {
                return hint;
            }
        }
        return search(row, columns);
    }

    struct Insertion {
        Slot slot;
        bool fresh;
    };

    [[gnu::always_inline]] Insertion insert(Row row, ColumnList columns) {
        const Slot slot = find(row, columns);
        return slot != noSlot ? Insertion{slot, false} : Insertion{add(row, columns), true};
    }

    void erase(Slot slot);
    void clear();

    [[nodiscard]] auto begin() const { return index_.begin(); }
    [[nodiscard]] auto end() const { return index_.end(); }

private:
    struct Probe {
        Row row;
        ColumnList columns;
        std::uint64_t hash;
    };

    struct Hash {
        using is_transparent = void;
        using is_avalanching = void;
        const Rows* rows;

        std::size_t operator()(Slot slot) const {
            return static_cast<std::size_t>(rows->tag(slot));
        }
        std::size_t operator()(const Probe& probe) const { return probe.hash; }
    };

    struct Equal {
        using is_transparent = void;
        const Rows* rows;

        bool operator()(Slot left, Slot right) const { return left == right; }
        bool operator()(const Probe& probe, Slot slot) const {
            const Value* stored = (*rows)[slot].data();
            return std::ranges::all_of(
                probe.columns, [&](std::size_t column) { return probe.row[column] == *stored++; });
        }
    };

    [[nodiscard]] Slot& hintFor(const Value& only) const {
        return hints_[only.roughHash() & hintMask_];
    }

    [[nodiscard]] Slot search(Row row, ColumnList columns) const;
    void resizeHints();
    Slot add(Row row, ColumnList columns);

    Rows rows_;  ///< Tagged with their hashes, or once erased with other numbers.
    std::pmr::vector<Slot> free_;
    boost::unordered_flat_set<Slot, Hash, Equal, std::pmr::polymorphic_allocator<Slot>> index_;
    /// Most sets have a few rows of one value. Each hint is the slot last found for such values.
    mutable std::pmr::vector<Slot> hints_;
    std::size_t hintMask_ = 0;
    std::size_t hintedSlots_ = 0;  ///< The hints are sized for so many.
    /// Rows tend to recur in the order in which they came, so a search first tries the next slot.
    mutable Slot lastFound_ = 0;
};

/// A `RowSet` with a `T` for each row, value-initialised on insertion.
template <typename T>
class RowMap : public RowSet {
public:
    RowMap(std::size_t width, std::pmr::memory_resource* memory)
        : RowSet(width, memory), data_(memory) {}

    [[gnu::always_inline]] Insertion insert(Row row, ColumnList columns) {
        const Insertion insertion = RowSet::insert(row, columns);
        if (insertion.fresh) {
            reset(insertion.slot);
        }
        return insertion;
    }

    T& at(Slot slot) { return data_[slot]; }
    [[nodiscard]] const T& at(Slot slot) const { return data_[slot]; }

private:
    void reset(Slot slot) {
        if (slot == data_.size()) {
            data_.emplace_back();
        } else {
            data_[slot] = T();
        }
    }

    std::pmr::vector<T> data_;
};

}  // namespace starql::engine
