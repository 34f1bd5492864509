#include "engine/rows.hpp"

namespace starql::engine {

void Rows::dropFirst(std::size_t count) {
    if (count == 0) {
        return;
    }
    std::move(values_.data() + count * width_, values_.data() + size_ * width_, values_.data());
    std::copy(tags_.data() + count, tags_.data() + size_, tags_.data());
    size_ -= count;
}

void Rows::grow() {
    const std::size_t capacity = std::max<std::size_t>(4, 2 * size_);
    values_.resize(capacity * width_);
    tags_.resize(capacity);
}

}  // namespace starql::engine
