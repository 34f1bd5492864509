#pragma once

#include <string_view>

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace starql::syntax {

/// A `NestingGuard` whose error points at `span`.
inline NestingGuard nestAt(int& depth, std::string_view what, Span span, int limit = maxNesting) {
    try {
        return {depth, what, limit};
    } catch (Error& error) {
        if (error.diagnostic().code == ErrorCode::LimitExceeded) {
            error.diagnostic().span = span;
        }
        throw;
    }
}

}  // namespace starql::syntax
