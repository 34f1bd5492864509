// A query's plan, step by step.
#pragma once

#include "algebra/translating/pulses.hpp"

namespace starql::algebra::translating {

/// The rows that a query emits, as facts with their output time. `results` has those of the queries
/// before it.
Relation emitted(Draft& draft, const Plan& plan, const QueryPlan& query, const Bounds& bounds,
                 std::span<const Relation> results);

}  // namespace starql::algebra::translating
