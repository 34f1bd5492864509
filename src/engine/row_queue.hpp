#pragma once

#include "engine/rows.hpp"

namespace starql::engine {

/// Facts in time order: new ones join at the back, expired ones leave from the front. A fact keeps
/// its position for as long as it is held, and is not moved unless the queue grows.
class RowQueue {
public:
    using Position = std::size_t;

    RowQueue(std::size_t width, std::pmr::memory_resource* memory)
        : width_(width), values_(memory), times_(memory) {}

    [[nodiscard]] Position begin() const { return begin_; }
    [[nodiscard]] Position end() const { return end_; }
    [[nodiscard]] bool empty() const { return begin_ == end_; }
    /// Whether one more fact would make it grow.
    [[nodiscard]] bool full() const { return end_ - begin_ == mask_ + 1; }

    Row operator[](Position at) const { return {values_.data() + (at & mask_) * width_, width_}; }
    [[nodiscard]] Instant time(Position at) const { return times_[at & mask_]; }

    /// The end of the facts that are no newer than `newest`, of which none lies at `bound` or
    /// beyond. Usually it is `bound`, or the position before.
    [[nodiscard]] Position endThrough(Instant newest, Position bound) const {
        for (int probe = 0; probe < 2; ++probe, --bound) {
            if (bound <= begin_ || time(bound - 1) <= newest) {
                return bound;
            }
        }
        return bisect(newest, bound);
    }

    /// Asks for the memory around the newest fact. GCC drops a call that it does not inline, for
    /// having no effect.
    [[gnu::always_inline]] void prefetch() const {
        for (const Position at : {end_ - 1, end_}) {
            __builtin_prefetch(times_.data() + (empty() ? 0 : at & mask_));
            __builtin_prefetch(values_.data() + (empty() ? 0 : at & mask_) * width_);
        }
    }

    /// Adds a fact whose every value the caller must assign.
    Value* append(Instant time) {
        if (full()) [[unlikely]] {
            grow();
        }
        const std::size_t place = end_++ & mask_;
        times_[place] = time;
        return values_.data() + place * width_;
    }

    /// Their tags are their times.
    void append(RowsToRead facts);

    void dropFirst() { ++begin_; }
    void dropLast() { --end_; }

    void dropBefore(Instant oldest) {
        Position first = begin_;
        while (first != end_ && time(first) < oldest) {
            ++first;
        }
        begin_ = first;
    }

    /// Gives away the values of the facts from `first` on that have been dropped since the last
    /// `append`.
    void moveDropped(Position first, Value* target);

    void clear() { begin_ = end_; }

private:
    [[nodiscard]] Position bisect(Instant newest, Position bound) const;
    void grow();

    std::size_t width_;
    std::size_t mask_ = ~std::size_t{0};  ///< One less than the capacity, a power of two or zero.
    Position begin_ = 0;
    Position end_ = 0;
    std::pmr::vector<Value> values_;
    std::pmr::vector<Instant> times_;
};

}  // namespace starql::engine
