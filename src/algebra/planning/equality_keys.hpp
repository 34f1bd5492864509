// The rule that lets joins and chains find equal values by hashing.
#pragma once

#include "algebra/planning/conjunction.hpp"

namespace starql::algebra {

inline bool isEquality(const Expression& condition) {
    return condition.function == Function::Equal || condition.function == Function::SameTerm;
}

/// For each condition `a = b` whose sides come from two relations, gives both a common variable on
/// which equal values agree. The condition stays, because unequal values may agree on it too.
/// Returns whether there was any.
bool addEqualityKeys(StepGraph& graph, Conjunction& conjunction);

}  // namespace starql::algebra
