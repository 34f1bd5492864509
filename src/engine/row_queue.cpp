#include "engine/row_queue.hpp"

namespace starql::engine {

RowQueue::Position RowQueue::bisect(Instant newest, Position bound) const {
    Position low = begin_;
    while (low < bound) {
        const Position middle = low + (bound - low) / 2;
        if (time(middle) <= newest) {
            low = middle + 1;
        } else {
            bound = middle;
        }
    }
    return low;
}

void RowQueue::grow() {
    const std::size_t capacity = std::max<std::size_t>(4, 2 * times_.size());
    std::pmr::vector<Value> values(capacity * width_, values_.get_allocator());
    std::pmr::vector<Instant> times(capacity, times_.get_allocator());
    for (Position at = begin_; at != end_; ++at) {
        const std::size_t place = at & (capacity - 1);
        std::ranges::copy((*this)[at], values.data() + place * width_);
        times[place] = time(at);
    }
    values_.swap(values);
    times_.swap(times);
    mask_ = capacity - 1;
}

}  // namespace starql::engine
