// Joins. Rows that have pulses meet at the same pulse, and static ones at all.
#pragma once

#include "algebra/translating/pulses.hpp"

namespace starql::algebra::translating {

Relation joined(Draft& draft, Pulses& pulses, const JoinStep& step, const Relation& left,
                const Relation& right);

/// The join that has the same rows as the step.
JoinStep asJoin(const ThresholdStep& step);

}  // namespace starql::algebra::translating
