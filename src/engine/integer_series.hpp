// The numbers of an `algebra::Series`, for both evaluators.
#pragma once

#include <cstdint>

#include "base/interrupt.hpp"
#include "engine/value.hpp"

namespace starql::engine {

class IntegerSeries {
public:
    /// Empty unless both are integers.
    IntegerSeries(const Value& first, const Value& last) {
        if (first.kind() == Value::Kind::Integer && last.kind() == Value::Kind::Integer) {
            first_ = first.asInteger();
            last_ = last.asInteger();
        }
    }

    /// Calls `body(number)` for each until it returns false, and returns whether it never did.
    template <typename Body>
    [[nodiscard]] bool forEach(Body body) const {
        for (std::int64_t number = first_; number <= last_; ++number) {
            checkInterrupt();
            if (!body(Value::integer(number))) {
                return false;
            }
            if (number == last_) {
                break;  // It may have no successor.
            }
        }
        return true;
    }

private:
    std::int64_t first_ = 1;
    std::int64_t last_ = 0;
};

}  // namespace starql::engine
