// A program's points, in the time of the engine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "algebra/lars/occurrences.hpp"
#include "algebra/starql/schedule.hpp"

namespace starql::algebra::lowering::lars {

/// Some points, as offsets from `now`. Both ends are included.
struct Reach {
    static constexpr std::int64_t unbounded = std::int64_t{1} << 60;

    std::int64_t first = -unbounded;
    std::int64_t last = unbounded;

    [[nodiscard]] bool empty() const { return first > last; }
    [[nodiscard]] Reach within(Reach other) const {
        return {std::max(first, other.first), std::min(last, other.last)};
    }
    /// The points that `offsets` reaches from any of these.
    [[nodiscard]] Reach operator+(Reach offsets) const;

    auto operator<=>(const Reach&) const = default;
};

class Ticks {
public:
    /// `clock` reads the instants of the timeline. Throws 22023 or 54000 for a directive that is
    /// out of range.
    Ticks(const Program& program, bool live, const Clock& clock, Constants& constants);

    [[nodiscard]] Duration tick() const { return timing_.pulses.step; }
    /// The most points that a window may span.
    [[nodiscard]] std::int64_t longest() const { return maxDuration / tick(); }
    /// In points. Throws 22023 unless it is a whole number of them, and 54000 past `longest`.
    [[nodiscard]] std::int64_t pointsOf(const Length& length) const;

    /// The ends of the timeline, if the program states them.
    [[nodiscard]] std::optional<TimeRange> stated() const { return stated_; }
    /// Whether the timeline has no last point, but always ends within `horizon`.
    [[nodiscard]] bool endless() const { return horizon_ != Reach(); }
    [[nodiscard]] Reach horizon() const { return horizon_; }
    /// Where stream atoms can be seen.
    [[nodiscard]] Reach visible() const { return visible_; }

    /// Of every query of the program.
    [[nodiscard]] const Timing& timing() const { return timing_; }
    [[nodiscard]] Window windowOver(Reach reach) const;

private:
    [[nodiscard]] std::int64_t pointOf(const Tree& end, const Clock& clock,
                                       Constants& constants) const;

    Timing timing_;
    std::optional<TimeRange> stated_;
    Reach horizon_;
    Reach visible_;
};

}  // namespace starql::algebra::lowering::lars
