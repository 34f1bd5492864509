// What a query with a `Timeline` does to the rows that it reads and gives.
#pragma once

#include <memory>

#include "engine/database.hpp"

namespace starql::engine {

/// The same rows, each with the time of the first pulse that is not before it.
std::unique_ptr<Cursor> movedToPulses(std::unique_ptr<Cursor> facts, Grid pulses);

/// The result of a LARS program, with the point of the evaluation in each atom that has no other.
std::unique_ptr<Cursor> withPointsFilledIn(std::unique_ptr<Cursor> result, Duration tick);

}  // namespace starql::engine
