// Ends a fixpoint that might go on for ever, in both evaluators.
#pragma once

#include <cstddef>
#include <string_view>

#include "algebra/node.hpp"
#include "base/error.hpp"

namespace starql::engine {

/// `name` is that of the `algebra::Fixpoint`.
inline void checkDerivedRows(std::string_view name, std::size_t rows) {
    if (rows > algebra::maxDerivedRows && !name.empty()) {
        throw Error(ErrorCode::LimitExceeded, "recursion of {} derives too many atoms", name)
            .detail(
                fmt::format("Recursive rules that compute new terms may derive at most {} atoms "
                            "at one evaluation time.",
                            algebra::maxDerivedRows))
            .hint("Bound the computed terms with a comparison.");
    }
}

}  // namespace starql::engine
