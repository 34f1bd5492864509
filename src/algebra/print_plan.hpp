// A plan in words, for explain and for errors.
#pragma once

#include <string>
#include <string_view>

#include "algebra/plan.hpp"

namespace starql::algebra {

std::string_view nameOf(const Step& step);

/// What the step computes, and from which steps, counted from 1.
std::string describe(const QueryPlan& query, const Step& step);

/// The work that the step does for each fact.
std::string_view costOf(const Step& step);

}  // namespace starql::algebra
