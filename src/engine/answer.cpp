#include "engine/answer.hpp"

#include "base/interrupt.hpp"

namespace starql::engine {

using algebra::Emission;

Answer::Answer(const algebra::QueryPlan& plan, std::pmr::memory_resource* memory)
    : columns_(plan.answer),
      key_(plan.answerKey),
      emission_(plan.timing.emission),
      distinct_(plan.distinct),
      keys_(key_.size(), memory),
      members_(memory),
      touched_(memory) {
    if (plan.answerKey != plan.answer) {
        rows_.emplace(columns_.size(), memory);
    }
}

void Answer::apply(const Rows& changes) {
    for (std::size_t i = 0; i < changes.size(); ++i) {
        checkInterrupt();
        const Slot slot = keys_.insert(changes[i], key_).slot;
        State& state = keys_.at(slot);
        state.count += changes.tag(i);
        if (rows_ && changes.tag(i) > 0) {
            gather(changes[i], columns_,
                   slot < rows_->size() ? rows_->overwrite(slot, 0) : rows_->append(0));
        }
        if (!std::exchange(state.touched, true)) {
            touched_.push_back(slot);
        }
    }
}

void Answer::emit(Instant stamp, Rows* rows) {
    const auto give = [&](Emission emission, Slot slot) {
        if (rows != nullptr && emission == emission_) {
            rows->append(stamp, rows_ ? (*rows_)[slot] : keys_[slot]);
        }
    };
    for (const Slot slot : touched_) {
        checkInterrupt();
        State& state = keys_.at(slot);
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
            for (std::int64_t copy = 1; !distinct_ && copy < keys_.at(slot).count; ++copy) {
                checkInterrupt();
                give(Emission::All, slot);
            }
        }
    }
}

void Answer::remove(Slot slot) {
    if (const Slot place = keys_.at(slot).place; place != noSlot) {
        members_[place] = members_.back();
        keys_.at(members_[place]).place = place;
        members_.pop_back();
    }
    keys_.erase(slot);
}

}  // namespace starql::engine
