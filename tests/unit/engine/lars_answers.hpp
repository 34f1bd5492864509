// The answer streams of LARS rules, by trying ground instances and interpretations.
#pragma once

#include "engine/lars_truth.hpp"

namespace starql::test::lars {

using Rules = std::vector<syntax::lars::Rule>;

/// The predicate that a rule defines; empty for a constraint.
std::string predicateOf(const syntax::lars::Rule& rule);

/// The derived atoms of each answer stream. None if there are too many interpretations to try.
std::optional<std::vector<Facts>> answerStreams(const Rules& rules, const World& world);

}  // namespace starql::test::lars
