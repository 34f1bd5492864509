// The rules that say in terms of states what a query says in terms of their positions or times.
#pragma once

#include "algebra/script.hpp"

namespace starql::algebra {

/// `i + 1 <= j` and `TIME(i) < TIME(j)` become `i < j`, and `j - i = 2` gains the `i < j` that it
/// implies, which is what chains are found by. `i = min`, `i > 2` and `i = max - 1` compare the
/// state with the one at that position. States that then need no position lose it.
///
/// Negations must stand directly over comparisons. Positions are left alone once unfolded.
void simplifyIndexArithmetic(Query& query);

}  // namespace starql::algebra
