// Arithmetic on times, which are integers in a translation: microseconds since the Unix epoch.
#pragma once

#include <string>

#include "base/time.hpp"

namespace starql::algebra::translating {

std::string shifted(const std::string& time, Duration offset);

/// `Grid::floor` and `Grid::ceil`, of `time + offset`.
std::string floorOn(Grid grid, const std::string& time, Duration offset = 0);
std::string ceilOn(Grid grid, const std::string& time, Duration offset = 0);

// Both pass over a null.
std::string earlier(const std::string& one, const std::string& other);
std::string later(const std::string& one, const std::string& other);

}  // namespace starql::algebra::translating
