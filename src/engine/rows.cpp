#include "engine/rows.hpp"

#include <bit>

namespace starql::engine {

void Rows::dropFirst(std::size_t count) {
    if (count == 0) {
        return;
    }
    std::move(values_.data() + count * width_, values_.data() + size_ * width_, values_.data());
    std::copy(tags_.data() + count, tags_.data() + size_, tags_.data());
    size_ -= count;
}

void Rows::grow(std::size_t rows) {
    const std::size_t capacity = std::max<std::size_t>(4, std::bit_ceil(rows));
    values_.resize(capacity * width_);
    tags_.resize(capacity);
    capacity_ = capacity;
}

}  // namespace starql::engine
