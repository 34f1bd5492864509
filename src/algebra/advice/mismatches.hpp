// Comparisons and arithmetic whose operands are never of fitting kinds.
#pragma once

#include "algebra/script.hpp"
#include "base/error.hpp"

namespace starql::algebra::advice {

/// A warning for each condition of an unfolded script that has one.
Warnings findMismatches(const Script& script);

}  // namespace starql::algebra::advice
