#pragma once

#include "base/time.hpp"

namespace starql::pg {

/// The time that watermarks go by: the machine's, unless `starql.fixed_clock` is set.
Instant streamClock();

/// For intervals between polls and attempts. It never stands still or jumps.
Duration steadyClock();

}  // namespace starql::pg
