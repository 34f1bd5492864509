// Random LARS programs and data.
#pragma once

#include <functional>

#include "engine/lars_case.hpp"

namespace starql::test::lars {

/// Checks a RapidCheck property on safe programs that end, each over about a dozen points. The
/// cases are the same in every run, unless RC_PARAMS asks for others.
bool checkCases(const std::function<void(const Case&)>& property);

}  // namespace starql::test::lars
