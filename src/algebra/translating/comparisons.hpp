// Comparisons as engine/comparison.hpp defines them. Each condition may be null in place of false.
#pragma once

#include <string>

#include "algebra/translating/value.hpp"

namespace starql::algebra::translating {

/// By value, in the logic of STARQL.
std::string compared(const Target& target, Function comparison, const Value& left,
                     const Value& right);

std::string sameTerm(const Target& target, Value left, Value right);

/// As keys are joined: an unbound value meets another.
std::string sameKey(const Target& target, const Row& left, const Row& right);

/// `Function::EqualityKey` and `Function::ScaleOf`.
Value equalityKey(const Target& target, const Value& value);
Value scaleOf(const Target& target, const Value& value);

}  // namespace starql::algebra::translating
