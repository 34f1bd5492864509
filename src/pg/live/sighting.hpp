// What the polls of a stream have found so far. A worker keeps it, and `starql_step` stores it.
#pragma once

#include <cstdint>
#include <vector>

#include "base/time.hpp"

namespace starql::pg {

/// A transaction that holds or awaits the lock for writing to a table.
struct Writer {
    int backend = 0;
    std::uint32_t transaction = 0;
    int process = 0;  ///< Zero once it is prepared.

    bool operator==(const Writer& other) const {
        return backend == other.backend && transaction == other.transaction;
    }
};

/// It becomes the watermark when its writers have ended.
struct Candidate {
    Instant time = 0;
    bool fromClock = false;
    std::vector<Writer> writers;
};

struct Sighting {
    Instant newest = beginningOfTime - 1;  ///< The time of the newest row,
    Instant seenAt = 0;                    ///< and the clock when it was first seen.
    Instant watermark = beginningOfTime;
    std::vector<Candidate> candidates;  ///< In time order.
};

}  // namespace starql::pg
