// What the server's planner says about a read, without running it.
#pragma once

#include <string_view>

#include "algebra/script.hpp"

struct Query;

namespace starql::pg {

struct ReadEstimate {
    double rows = 0;
    double cost = 0;
    std::string_view hazard;  ///< Why a parallel worker must not run it; empty if it may.
};

/// With its views expanded. Within a `SettingsScope`.
::Query* analyseRead(const std::string& sql);

/// Within a `SettingsScope`. A static read ignores `range`.
ReadEstimate estimate(const algebra::Read& read, TimeRange range);

}  // namespace starql::pg
