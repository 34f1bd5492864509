// The rule that turns "facts at several states, compared with each other" into a backward search,
// where a join would keep every combination.
#pragma once

#include "algebra/planning/conjunction.hpp"

namespace starql::algebra {

/// Replaces a group of relations that conditions tie together, those conditions, and the negations
/// that say "no such fact between two of them", by one relation. False if there is no such group.
///
/// It is sound because the relations hold facts of one window, in time order: a match is then
/// valid from its newest fact until its oldest one expires, and no later fact can fall inside it.
bool formChain(StepGraph& graph, Conjunction& conjunction);

}  // namespace starql::algebra
