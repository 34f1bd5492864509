// Bounds how far a script can grow while it is lowered.
#pragma once

#include <cstddef>

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::lowering {

/// Macros, prefixes, parameters and distribution all copy, and can do so exponentially. Whatever
/// copies pays one unit for each node and one for each 64 bytes of text.
class Allowance {
public:
    static constexpr std::size_t limit = 500'000;

    /// Pays for one node that holds `bytes` of text, or throws 54000.
    void spend(std::size_t bytes, Span span) {
        checkInterrupt();
        spent_ += 1 + bytes / 64;
        if (spent_ > limit) {
            throw Error(ErrorCode::LimitExceeded, "query is too large when expanded")
                .detail(fmt::format("The limit is {} nodes.", limit))
                .at(span);
        }
    }

private:
    std::size_t spent_ = 0;
};

}  // namespace starql::algebra::lowering
