#include "engine/answer_rows.hpp"

#include "base/interrupt.hpp"

namespace starql::engine {

using algebra::Emission;

AnswerRows::AnswerRows(algebra::Columns columns, algebra::Columns key,
                       const algebra::QueryPlan& plan, const TermPool& terms,
                       std::pmr::memory_resource* memory)
    : columns_(std::move(columns)),
      key_(std::move(key)),
      emission_(plan.timing.emission),
      distinct_(plan.distinct),
      order_{plan.order, &terms},
      keys_(key_.size(), memory),
      members_(memory),
      touched_(memory),
      emitted_(memory) {
    if (key_ != columns_) {
        rows_.emplace(columns_.size(), memory);
    }
}

void AnswerRows::apply(const Rows& changes) {
    forgetEmitted();
    const RowsToRead rows = changes.all();
    const ColumnList key = key_;
    const ColumnList columns = columns_;
    for (std::size_t i = 0; i < rows.size; ++i) {
        checkInterrupt();
        const Slot slot = keys_.insert(rows[i], key).slot;
        State& state = keys_.at(slot);
        state.count += rows.tags[i];
        if (rows.tags[i] > 0 && rows_) {
            gather(rows[i], columns,
                   slot < rows_->size() ? rows_->overwrite(slot, 0) : rows_->append(0));
        }
        if (!std::exchange(state.touched, true)) {
            touched_.push_back(slot);
        }
    }
}

std::span<const Slot> AnswerRows::settle() {
    forgetEmitted();
    for (const Slot slot : touched_) {
        checkInterrupt();
        State& state = keys_.at(slot);
        state.touched = false;
        if (state.count == 0) {
            if (state.place != noSlot && emission_ == Emission::Vanished) {
                emitted_.push_back(slot);
            } else {
                remove(slot);
            }
        } else if (state.place == noSlot) {
            state.place = static_cast<Slot>(members_.size());
            members_.push_back(slot);
            if (emission_ == Emission::Appeared) {
                emitted_.push_back(slot);
            }
        }
    }
    touched_.clear();
    if (order_.keys.empty()) {
        return emission_ == Emission::All ? members_ : emitted_;
    }
    if (emission_ == Emission::All) {
        emitted_ = members_;
    }
    std::ranges::sort(emitted_, order_, [&](Slot slot) { return (*this)[slot]; });
    return emitted_;
}

/// Rows that have vanished are held until they have been emitted.
void AnswerRows::forgetEmitted() {
    if (emission_ == Emission::Vanished) {
        std::ranges::for_each(emitted_, [&](Slot slot) { remove(slot); });
    }
    emitted_.clear();
}

void AnswerRows::remove(Slot slot) {
    if (const Slot place = keys_.at(slot).place; place != noSlot) {
        members_[place] = members_.back();
        keys_.at(members_[place]).place = place;
        members_.pop_back();
    }
    keys_.erase(slot);
}

}  // namespace starql::engine
