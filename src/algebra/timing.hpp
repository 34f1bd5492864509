// When a query is evaluated, and which facts it then sees.
#pragma once

#include <cstdint>
#include <optional>

#include "base/time.hpp"

namespace starql::algebra {

/// The length of a window that nothing leaves.
constexpr Duration forever = endOfTime - beginningOfTime;

/// When a window calls for a pulse: SECRET's report policy and tick (Botan et al., 2010). The
/// *elements* that it goes by are the rows of the stream, whether the query matches them or not.
struct Report {
    enum class Occasion : std::uint8_t {
        Close,
        Change,   ///< An element has entered or left.
        Arrival,  ///< An element has entered.
    };

    Occasion occasion = Occasion::Close;
    bool onlyNonEmpty = false;
    bool eachElement = false;  ///< The elements of one time arrive one by one, not as a batch.

    bool operator==(const Report&) const = default;
};

/// The last `size` elements. It first closes when it is full, and then after every `step` more.
struct Count {
    std::int64_t size = 1;
    std::int64_t step = 1;

    bool operator==(const Count&) const = default;
};

/// At pulse T, with e the last point of `slide` not after T, the window holds the facts whose time
/// plus `lag` lies between `e - from` and `e - to`.
struct Window {
    Duration from = 0;
    Duration to = 0;
    bool fromOpen = false;
    bool toOpen = false;
    Grid slide;
    Duration lag = 0;

    /// It holds nothing older, and nothing at all before it first closes, at the origin of `slide`.
    std::optional<Instant> start;
    bool growing = false;          ///< It is rather the one that closes next, filled as far as T.
    std::optional<Count> count;    ///< Narrows it to some of the elements at those times.
    std::optional<Report> report;  ///< None if the query has pulses of its own.

    /// The times, lag included, that the window holds at `pulse`.
    [[nodiscard]] TimeRange at(Instant pulse) const {
        if (growing) {
            return {nextClose(pulse + 1) - from, pulse};
        }
        const Instant close = slide.floor(pulse);
        const TimeRange times{close - from + (fromOpen ? 1 : 0), close - to - (toOpen ? 1 : 0)};
        if (!start) {
            return times;
        }
        return {std::max(times.first, *start), close < slide.origin ? *start - 1 : times.last};
    }

    /// The first close that is not before `time`.
    [[nodiscard]] Instant nextClose(Instant time) const {
        return slide.ceil(start ? std::max(time, slide.origin) : time);
    }

    /// The first instant at which the window has reached `time`.
    [[nodiscard]] Instant reaches(Instant time) const {
        return growing ? time : nextClose(time + to + (toOpen ? 1 : 0));
    }

    /// The first instant at which the window has left `time` behind.
    [[nodiscard]] Instant passes(Instant time) const {
        return slide.ceil(time + from + (fromOpen ? 0 : 1)) - (growing ? slide.step : 0);
    }

    /// Whether it can end between two elements of one time. Its facts then carry the number of
    /// their element where others carry their time.
    [[nodiscard]] bool numbered() const { return count || (report && report->eachElement); }

    /// Whether its reports depend on the data.
    [[nodiscard]] bool watchesElements() const { return count || (report && *report != Report()); }

    bool operator==(const Window&) const = default;
};

/// Which rows of a pulse's answer are emitted.
enum class Emission : std::uint8_t {
    All,
    Appeared,  ///< ISTREAM
    Vanished,  ///< DSTREAM
};

/// Time as LARS has it. Point k is the k-th step of the pulses from the epoch, and its pulse is the
/// last instant of that step. A fact's time, and so its state, is moved up to that pulse.
///
/// Where START and END are missing, the lifetime runs from the first point with a row in any source
/// to the last, whichever period the caller asks for.
struct Timeline {
    Duration lookahead = 0;  ///< It goes on for that long after the last row,
    bool endless = false;    ///< or for ever.

    bool operator==(const Timeline&) const = default;
};

struct Timing {
    Grid pulses;  ///< If the windows have a `Report`, only those points at which one reports.
    std::optional<Instant> start;  ///< No pulse, and no fact after its lag, lies before it.
    std::optional<Instant> end;    ///< Nor after it.
    std::optional<Grid> buckets;   ///< Facts of one bucket share a state; none: those of one time.
    Duration stampOffset = 0;      ///< Added to a pulse to give the time of its rows.
    Emission emission = Emission::All;
    /// The query has no source. Its one pulse sees the facts of all mappings, whatever their time,
    /// and its rows have none.
    bool once = false;
    std::optional<Timeline> timeline;  ///< Set in the queries of a LARS program.

    /// The part of `range` that lies between START and END.
    [[nodiscard]] TimeRange clip(TimeRange range) const {
        return range.within({start.value_or(beginningOfTime), end.value_or(endOfTime)});
    }

    /// The times, without lag, of the facts that `window` holds at some pulse of `evaluated`.
    [[nodiscard]] TimeRange inputOf(const Window& window, TimeRange evaluated) const {
        return clip({window.at(evaluated.first).first, window.at(evaluated.last).last})
            .shifted(-window.lag)
            .within({});
    }

    [[nodiscard]] Instant stateOf(Instant time) const {
        return buckets ? buckets->floor(time) : time;
    }

    bool operator==(const Timing&) const = default;
};

}  // namespace starql::algebra
