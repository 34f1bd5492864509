// Values as the columns of a result table have them.
#pragma once

#include <string>

#include "algebra/translating/value.hpp"

namespace starql::algebra::translating {

/// The parts that `type` cannot hold must be null in every row.
std::string resultOf(const Target& target, const Value& value, ResultType type);

}  // namespace starql::algebra::translating
