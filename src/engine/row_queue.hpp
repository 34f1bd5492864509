#pragma once

#include "engine/rows.hpp"

namespace starql::engine {

/// Facts in time order: new ones join at the back, expired ones leave from the front.
class RowQueue {
public:
    RowQueue(std::size_t width, std::pmr::memory_resource* memory) : rows_(width, memory) {}

    [[nodiscard]] std::size_t size() const { return rows_.size() - head_; }
    [[nodiscard]] bool empty() const { return size() == 0; }
    Row operator[](std::size_t index) const { return rows_[head_ + index]; }
    [[nodiscard]] Instant time(std::size_t index) const { return rows_.tag(head_ + index); }

    /// How many facts are no newer than `newest`. Usually that is all, or all but one.
    [[nodiscard]] std::size_t countThrough(Instant newest) const {
        std::size_t high = size();
        for (int probe = 0; probe < 2; ++probe, --high) {
            if (high == 0 || time(high - 1) <= newest) {
                return high;
            }
        }
        std::size_t low = 0;
        while (low < high) {
            const std::size_t middle = (low + high) / 2;
            if (time(middle) <= newest) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    Value* append(Instant time) { return rows_.append(time); }
    void dropLast() { rows_.dropLast(); }

    void dropBefore(Instant oldest) {
        while (!empty() && time(0) < oldest) {
            ++head_;
        }
        // Moving the rest only when most rows are dead costs less than one move per row.
        if (head_ >= minCompaction && head_ > size()) {
            rows_.dropFirst(std::exchange(head_, 0));
        }
    }

    void clear() {
        rows_.clear();
        head_ = 0;
    }

private:
    static constexpr std::size_t minCompaction = 6;

    Rows rows_;
    std::size_t head_ = 0;
};

}  // namespace starql::engine
