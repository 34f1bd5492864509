#include "engine/answer.hpp"

#include "base/interrupt.hpp"

namespace starql::engine {

using algebra::Emission;

Answer::Answer(const algebra::QueryPlan& plan, const TermPool& terms,
               std::pmr::memory_resource* memory)
    : columns_(plan.answer),
      key_(plan.answerKey),
      emission_(plan.timing.emission),
      distinct_(plan.distinct),
      order_{plan.order, &terms},
      keys_(key_.size(), memory),
      members_(memory),
      touched_(memory),
      sorted_(memory) {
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
    // What stays in the list is what ISTREAM or DSTREAM emits.
    std::erase_if(touched_, [&](Slot slot) {
        checkInterrupt();
        State& state = keys_.at(slot);
        state.touched = false;
        if (state.count != 0 && state.place != noSlot) {
            return true;
        }
        const bool appeared = state.count != 0;
        if (appeared) {
            state.place = static_cast<Slot>(members_.size());
            members_.push_back(slot);
        } else if (state.place == noSlot || emission_ != Emission::Vanished) {
            remove(slot);
            return true;
        }
        return appeared && emission_ != Emission::Appeared;
    });
    if (rows != nullptr) {
        give(emission_ == Emission::All ? members_ : touched_, stamp, *rows);
    }
    if (emission_ == Emission::Vanished) {
        std::ranges::for_each(touched_, [&](Slot slot) { remove(slot); });
    }
    touched_.clear();
}

void Answer::give(std::span<const Slot> slots, Instant stamp, Rows& rows) {
    if (!order_.keys.empty()) {
        sorted_.assign(slots.begin(), slots.end());
        std::ranges::sort(sorted_, order_, [&](Slot slot) { return rowAt(slot); });
        slots = sorted_;
    }
    for (const Slot slot : slots) {
        for (std::int64_t copies = distinct_ ? 1 : keys_.at(slot).count; copies > 0; --copies) {
            checkInterrupt();
            rows.append(stamp, rowAt(slot).first(rows.width()));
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
