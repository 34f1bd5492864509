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

void RowQueue::append(RowsToRead facts) {
    while (end_ - begin_ + facts.size > times_.size()) {
        grow();
    }
    // The places wrap around at most once.
    for (std::size_t done = 0; done < facts.size;) {
        const std::size_t place = end_ & mask_;
        const std::size_t count = std::min(facts.size - done, times_.size() - place);
        std::copy_n(facts.tags + done, count, &times_[place]);
        copy({facts[done].data(), count * width_}, values_.data() + place * width_);
        done += count;
        end_ += count;
    }
}

void RowQueue::moveDropped(Position first, Value* target) {
    while (first < begin_) {
        const std::size_t place = first & mask_;
        const std::size_t count = std::min(begin_ - first, times_.size() - place);
        Value* values = values_.data() + place * width_;
        target = std::move(values, values + count * width_, target);
        first += count;
    }
}

void RowQueue::grow() {
    const std::size_t capacity = std::max<std::size_t>(4, 2 * times_.size());
    std::pmr::vector<Value> values(capacity * width_, values_.get_allocator());
    std::pmr::vector<Instant> times(capacity, times_.get_allocator());
    for (Position at = begin_; at != end_; ++at) {
        const std::size_t place = at & (capacity - 1);
        copy((*this)[at], values.data() + place * width_);
        times[place] = time(at);
    }
    values_.swap(values);
    times_.swap(times);
    mask_ = capacity - 1;
}

}  // namespace starql::engine
