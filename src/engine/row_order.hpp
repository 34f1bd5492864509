// The order of ORDER BY, over rows.
#pragma once

#include <span>

#include "algebra/expression.hpp"
#include "engine/rows.hpp"
#include "engine/term_pool.hpp"

namespace starql::engine {

/// Whether one row comes before another. The variables of the keys are column numbers.
struct RowOrder {
    std::span<const algebra::SortKey> keys;
    const TermPool* terms = nullptr;

    bool operator()(Row left, Row right) const;
};

Rows sorted(const Rows& rows, RowOrder order, std::pmr::memory_resource* memory);

}  // namespace starql::engine
