#include "engine/row_set.hpp"

#include "base/error.hpp"

namespace starql::engine {
namespace {

constexpr std::size_t hintsPerSlot = 16;
/// In a larger set, a wrong hint would cost a wait for memory.
constexpr std::size_t maxHintedSlots = 256;

}  // namespace

RowSet::RowSet(std::size_t width, std::pmr::memory_resource* memory)
    : rows_(width, memory),
      free_(memory),
      index_(0, Hash{&rows_}, Equal{&rows_}, memory),
      hints_(width == 1 ? 1 : 0, noSlot, memory) {}

Slot RowSet::search(Row row, ColumnList columns) const {
    const Probe probe{row, columns, hashOf(row.data(), columns)};
    Slot slot = lastFound_ + 1;
    if (slot >= rows_.size() || Hash{&rows_}(slot) != probe.hash || !Equal{&rows_}(probe, slot)) {
        const auto found = index_.find(probe);
        if (found == index_.end()) {
            return noSlot;
        }
        slot = *found;
    }
    lastFound_ = slot;
    if (columns.size() == 1) {
        hintFor(row[columns.front()]) = slot;
    }
    return slot;
}

void RowSet::resizeHints() {
    hintedSlots_ = 2 * rows_.size();
    hints_.assign(hintedSlots_ <= maxHintedSlots ? std::bit_ceil(hintsPerSlot * hintedSlots_) : 1,
                  noSlot);
    hintMask_ = hints_.size() - 1;
}

Slot RowSet::add(Row row, ColumnList columns) {
    const auto hash = static_cast<std::int64_t>(hashOf(row.data(), columns));
    auto slot = static_cast<Slot>(rows_.size());
    if (!free_.empty()) {
        slot = free_.back();
        free_.pop_back();
        gather(row, columns, rows_.overwrite(slot, hash));
    } else if (slot != noSlot) {
        gather(row, columns, rows_.append(hash));
    } else {
        throw Error(ErrorCode::LimitExceeded, "an operator holds more than {} rows", slot);
    }
    index_.insert(slot);
    if (columns.size() == 1) {
        if (rows_.size() > hintedSlots_) {
            resizeHints();
        }
        hintFor(rows_[slot].front()) = slot;
    }
    return slot;
}

void RowSet::erase(Slot slot) {
    if (rows_.width() == 1) {
        hintFor(rows_[slot].front()) = noSlot;
    }
    index_.erase(slot);
    rows_.overwrite(slot, ~rows_.tag(slot));
    free_.push_back(slot);
}

void RowSet::clear() {
    if (!rows_.empty()) {
        index_.clear();
        free_.clear();
        rows_.clear();
    }
}

}  // namespace starql::engine
