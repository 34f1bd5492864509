// The server's types that headers mention, so that they need not include postgres.h.
#pragma once

#include <cstdint>

#include "base/time.hpp"

using Datum = std::uintptr_t;
using Oid = unsigned int;
struct TupleDescData;

namespace starql::pg {

static_assert(sizeof(Datum) == 8, "64-bit values are taken to be passed by value");

/// The instant from which the server counts: 1 January 2000.
constexpr Instant serverEpoch = 946'684'800 * oneSecond;

}  // namespace starql::pg
