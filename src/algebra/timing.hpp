// When a query is evaluated, and which facts it then sees.
#pragma once

#include <cstdint>
#include <optional>

#include "base/time.hpp"

namespace starql::algebra {

/// At pulse T, with e the last point of `slide` not after T, the window holds the facts whose time
/// plus `lag` lies between `e - from` and `e - to`.
struct Window {
    Duration from = 0;
    Duration to = 0;
    bool fromOpen = false;
    bool toOpen = false;
    Grid slide;
    Duration lag = 0;

    bool operator==(const Window&) const = default;
};

/// Which rows of a pulse's answer are emitted.
enum class Emission : std::uint8_t {
    All,
    Appeared,  ///< ISTREAM
    Vanished,  ///< DSTREAM
};

struct Timing {
    Grid pulses;
    std::optional<Instant> start;  ///< No pulse, and no fact after its lag, lies before it.
    std::optional<Instant> end;    ///< Nor after it.
    std::optional<Grid> buckets;   ///< Facts of one bucket share a state; none: those of one time.
    Duration stampOffset = 0;      ///< Added to a pulse to give the time of its rows.
    Emission emission = Emission::All;
};

}  // namespace starql::algebra
