#pragma once

#include <cstdint>

#include "algebra/expression.hpp"

namespace starql::algebra {

enum class Trend : std::uint8_t { Flat, Rising, Falling, Unknown };

/// How an expression moves as `variable` grows through finite numbers of one type while all else
/// stays fixed. False is less than true, and neither `Rising` nor `Falling` is strict.
Trend trendOf(const Expression& expression, Variable variable);

}  // namespace starql::algebra
