// Stream time, in microseconds. Instants count from the Unix epoch.
#pragma once

#include <algorithm>
#include <cstdint>

namespace starql {

using Instant = std::int64_t;
using Duration = std::int64_t;

constexpr Duration oneSecond = 1'000'000;
constexpr Duration oneDay = 86'400 * oneSecond;

/// Front ends refuse longer durations, and facts lie within `beginningOfTime` and `endOfTime`
/// (about 4400 BC to AD 75000), so that sums of a few of them cannot overflow.
constexpr Duration maxDuration = oneDay * 365 * 1000;
constexpr Instant beginningOfTime = -200'000'000'000 * oneSecond;
constexpr Instant endOfTime = Instant{1} << 61;

/// Both ends are included.
struct TimeRange {
    Instant first = beginningOfTime;
    Instant last = endOfTime;

    [[nodiscard]] bool empty() const { return first > last; }
    [[nodiscard]] TimeRange within(TimeRange other) const {
        return {std::max(first, other.first), std::min(last, other.last)};
    }
    /// The shortest range that holds both.
    [[nodiscard]] TimeRange spanning(TimeRange other) const {
        if (empty() || other.empty()) {
            return empty() ? other : *this;
        }
        return {std::min(first, other.first), std::max(last, other.last)};
    }
    [[nodiscard]] TimeRange shifted(Duration offset) const {
        return {first + offset, last + offset};
    }
    bool operator==(const TimeRange&) const = default;
};

constexpr TimeRange noTime{.first = 0, .last = -1};

/// The instants `origin + k * step`, for every integer k.
struct Grid {
    Instant origin = 0;
    Duration step = 1;

    [[nodiscard]] Instant floor(Instant time) const {
        const Duration rest = (time - origin) % step;
        return time - (rest < 0 ? rest + step : rest);
    }
    [[nodiscard]] Instant ceil(Instant time) const { return floor(time + step - 1); }
    bool operator==(const Grid&) const = default;
};

}  // namespace starql
