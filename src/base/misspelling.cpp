#include "base/misspelling.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/indexes.hpp"
#include "base/interrupt.hpp"

namespace starql {

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row = indexesBelow(to.size() + 1);
    for (const char byte : from) {
        checkInterrupt();
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < to.size(); ++j) {
            const std::size_t replaced = diagonal + (byte == to[j] ? 0 : 1);
            diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace starql
