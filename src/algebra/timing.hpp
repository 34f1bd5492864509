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

    /// The times, lag included, that the window holds at `pulse`.
    [[nodiscard]] TimeRange at(Instant pulse) const {
        const Instant close = slide.floor(pulse);
        return {close - from + (fromOpen ? 1 : 0), close - to - (toOpen ? 1 : 0)};
    }

    /// The first instant at which the window has reached `time`.
    [[nodiscard]] Instant reaches(Instant time) const {
        return slide.ceil(time + to + (toOpen ? 1 : 0));
    }

    /// The first instant at which the window has left `time` behind.
    [[nodiscard]] Instant passes(Instant time) const {
        return slide.ceil(time + from + (fromOpen ? 0 : 1));
    }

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
    /// The query has no source. Its one pulse sees the facts of all mappings, whatever their time,
    /// and its rows have none.
    bool once = false;

    /// The part of `range` that lies between START and END.
    [[nodiscard]] TimeRange clip(TimeRange range) const {
        return range.within({start.value_or(beginningOfTime), end.value_or(endOfTime)});
    }

    [[nodiscard]] Instant stateOf(Instant time) const {
        return buckets ? buckets->floor(time) : time;
    }

    bool operator==(const Timing&) const = default;
};

}  // namespace starql::algebra
