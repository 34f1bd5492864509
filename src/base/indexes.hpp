#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace starql {

/// The numbers 0 to `count - 1`.
inline std::vector<std::size_t> indexesBelow(std::size_t count) {
    std::vector<std::size_t> indexes(count);
    std::iota(indexes.begin(), indexes.end(), 0);
    return indexes;
}

/// The size if there is no such item.
template <typename T>
std::size_t indexOf(const std::vector<T>& items, const T& item) {
    return static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
}

}  // namespace starql
