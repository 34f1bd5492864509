#pragma once

#include <cstdint>

#include "algebra/expression.hpp"

namespace starql::algebra {

enum class Trend : std::uint8_t { Flat, Rising, Falling, Unknown };

/// How a condition moves as `variable` grows through values of one ordered type, while all
/// else stays fixed. Numbers must be far from overflowing. False is less than true, and neither
/// `Rising` nor `Falling` is strict.
Trend trendOf(const Expression& condition, Variable variable);

/// Conditions of which one holds exactly when `condition` does: the sides of an OR, and the two
/// directions of `ABS(a) > b`, each of which has a trend where the whole has none.
std::vector<Expression> disjunctsOf(const Expression& condition);

}  // namespace starql::algebra
