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

/// It takes all rows, so for MEDIAN and DISTINCT those that do not count must have been unbound.
Value aggregated(const Target& target, AggregateFunction function, const Row& arguments,
                 const Collect& collect);

}  // namespace starql::algebra::translating
