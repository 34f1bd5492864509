#include "engine/row_order.hpp"

#include <numeric>

#include "base/interrupt.hpp"
#include "engine/comparison.hpp"

namespace starql::engine {

/// A later key decides between `1` and `1.0`. Their spelling counts only if none does.
bool RowOrder::operator()(Row left, Row right) const {
    checkInterrupt();
    for (const bool byValue : {true, false}) {
        for (const auto& [variable, descending] : keys) {
            const auto column = static_cast<std::size_t>(variable);
            if (left[column] != right[column] &&
                !(byValue && sameValue(left[column], right[column]))) {
                return (order(left[column], right[column], *terms) < 0) != descending;
            }
        }
    }
    return false;
}

Rows sorted(const Rows& rows, RowOrder order, std::pmr::memory_resource* memory) {
    std::pmr::vector<std::size_t> indexes(rows.size(), memory);
    std::iota(indexes.begin(), indexes.end(), 0);
    std::ranges::sort(indexes, order, [&](std::size_t index) { return rows[index]; });
    Rows result(rows.width(), memory);
    for (const std::size_t index : indexes) {
        result.append(rows.tag(index), rows[index]);
    }
    return result;
}

}  // namespace starql::engine
