// Pulses and windows in words, for explain.
#pragma once

#include <string>

#include "algebra/script.hpp"

namespace starql::algebra {

/// Such as `1h 30m`.
std::string describeDuration(Duration duration);

/// Such as `every 5s`.
std::string describePulses(const Query& query);

std::string describe(const Source& source);

/// For a query with a `Timeline`, such as `s, points [now - 5, now]`.
std::string describeInPoints(const Source& source);

}  // namespace starql::algebra
