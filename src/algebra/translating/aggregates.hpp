// Aggregates as engine/accumulator.hpp defines them, but in floating point where SQL's are.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "algebra/translating/value.hpp"

namespace starql::algebra::translating {

/// Gives the result of an SQL aggregate over a group, which is not empty.
using Collect =
    std::function<std::string(std::string_view function, const std::vector<std::string>& operands)>;

/// A time that is the same in all rows of a group, and near theirs. Counted from the epoch, times
/// would leave a double too few digits for their differences.
struct Origin {
    std::string time;
    std::string condition{always};  ///< On a group, in the terms of what `Collect` gives.
};

/// One of them must serve each group. It is called only if they are needed.
using Origins = std::function<std::vector<Origin>()>;

/// It takes all rows, so for MEDIAN and DISTINCT those that do not count must have been unbound.
Value aggregated(const Target& target, AggregateFunction function, const Row& arguments,
                 const Collect& collect, const Origins& origins);

}  // namespace starql::algebra::translating
