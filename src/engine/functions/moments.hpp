// Functions on date-times (SPARQL 1.1, section 17.4.5), and on the dates and times with such parts.
#pragma once

#include "algebra/library.hpp"
#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::engine {

/// YEAR, MONTH or DAY, in the moment's own zone.
Value partOfDate(algebra::LibraryFunction part, const Value& moment);

/// HOURS, MINUTES or SECONDS, likewise.
Value partOfTime(algebra::LibraryFunction part, const Value& moment);

/// TIMEZONE.
Value zoneOffset(const Value& moment);

/// TZ.
Value zoneText(const Value& moment, TermPool& pool);

/// From the Unix epoch to a state or a date-time, rounded down.
Value unitsSinceEpoch(const Value& moment, Duration unit);

}  // namespace starql::engine
