#pragma once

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

}  // namespace starql
