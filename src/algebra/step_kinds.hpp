// What the planner and the engine both need to know about a kind of step.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "algebra/plan.hpp"

namespace starql::algebra {

/// Whether it brings in rows after the first round of a run.
bool followsTime(const StepKind& step);

/// The source whose window makes the step retract rows as it moves, if there is one.
std::optional<std::size_t> expiresWith(const StepKind& step, std::span<const Source> sources);

/// The last step that does more than drop rows or add a column. Its columns come first in those of
/// the query's last step.
const Step& originOfAnswer(const QueryPlan& query);

/// Whether it may retract a row although none of its inputs does.
bool mayRetract(const StepKind& step, std::span<const Source> sources);

}  // namespace starql::algebra
