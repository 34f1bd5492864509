// Decides whether workers pay, and cuts a run into slices of time for them.
#pragma once

#include <string>
#include <vector>

#include "algebra/plan.hpp"
#include "engine/evaluation.hpp"

struct TupleDescData;

namespace starql::pg {

struct Slicing {
    std::vector<TimeRange> slices;  ///< Adjacent output times, in order.
    int workers = 0;                ///< To ask for.
    std::string serialReason;       ///< Why there are none.
};

Slicing serially(TimeRange times, std::string_view reason);

/// `result` describes the tuples that workers would have to form.
Slicing chooseSlices(const algebra::Plan& plan, const engine::Evaluation& evaluation,
                     engine::Database& database, TimeRange times, TupleDescData& result);

}  // namespace starql::pg
