#include "engine/answer.hpp"

#include "base/interrupt.hpp"

namespace starql::engine {

using algebra::Emission;

Answer::Answer(ColumnList columns, Emission emission, std::pmr::memory_resource* memory)
    : columns_(columns),
      emission_(emission),
      rows_(columns.size(), memory),
      members_(memory),
      touched_(memory) {}

void Answer::apply(const Rows& changes) {
    for (std::size_t i = 0; i < changes.size(); ++i) {
        checkInterrupt();
        const Slot slot = rows_.insert(changes[i], columns_).slot;
        State& state = rows_.at(slot);
        state.count += changes.tag(i);
        if (!std::exchange(state.touched, true)) {
            touched_.push_back(slot);
        }
    }
}

void Answer::emit(Instant stamp, Rows* rows) {
    const auto give = [&](Emission emission, Slot slot) {
        if (rows != nullptr && emission == emission_) {
            rows->append(stamp, rows_[slot]);
        }
    };
    for (const Slot slot : touched_) {
        checkInterrupt();
        State& state = rows_.at(slot);
        state.touched = false;
        if (state.count == 0) {
            if (state.place != noSlot) {
                give(Emission::Vanished, slot);
            }
            remove(slot);
        } else if (state.place == noSlot) {
            give(Emission::Appeared, slot);
            state.place = static_cast<Slot>(members_.size());
            members_.push_back(slot);
        }
    }
    touched_.clear();
    if (emission_ == Emission::All) {
        for (const Slot slot : members_) {
            give(Emission::All, slot);
        }
    }
}

void Answer::remove(Slot slot) {
    if (const Slot place = rows_.at(slot).place; place != noSlot) {
        members_[place] = members_.back();
        rows_.at(members_[place]).place = place;
        members_.pop_back();
    }
    rows_.erase(slot);
}

}  // namespace starql::engine
