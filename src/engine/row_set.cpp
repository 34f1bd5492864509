#include "engine/row_set.hpp"

#include "base/error.hpp"

namespace starql::engine {

RowSet::RowSet(std::size_t width, std::pmr::memory_resource* memory)
    : rows_(width, memory), free_(memory), index_(0, Hash{&rows_}, Equal{&rows_}, memory) {}

Slot RowSet::findWide(Row row, ColumnList columns) const {
    return lookUp(Probe{row, columns, hashOf(row.data(), columns)});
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
    return slot;
}

void RowSet::erase(Slot slot) {
    index_.erase(slot);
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
