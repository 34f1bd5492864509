// Steps through the pulses of a query, and says what its windows hold at each.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "algebra/script.hpp"
#include "engine/elements.hpp"

namespace starql::engine {

/// Where windows report, there is a pulse whenever one of them does. Numbered windows can report
/// several times at one instant: the elements of that instant then arrive rank by rank on all
/// streams, and the other windows' reports fall together with the first of those pulses.
class PulseCursor {
public:
    /// `elements` has those of each source whose window watches them, from before `range` on.
    PulseCursor(const algebra::Timing& timing, std::span<const algebra::Source> sources,
                TimeRange range, std::vector<std::optional<Elements>> elements);

    /// Goes on to a pulse, unless it is at one. False if none is left, or a stream must wait.
    bool find();

    /// Leaves the pulse that was found. The caller needs no other before `needed` unless a numbered
    /// window changes.
    void next(Instant needed = beginningOfTime);

    /// Of the pulse that was found. Otherwise, all pulses before it have been left.
    [[nodiscard]] Instant time() const { return time_; }
    [[nodiscard]] bool exhausted() const { return time_ > range_.last; }
    /// Whether the last pulse that was left has the time of the next.
    [[nodiscard]] bool midway() const { return midway_; }

    /// What a window holds at the pulse: times, lag included, or the numbers of elements.
    [[nodiscard]] TimeRange window(std::size_t source) const;

    [[nodiscard]] TimeRange range() const { return range_; }
    /// Of a numbered window.
    [[nodiscard]] const Elements& elementsOf(std::size_t source) const;

private:
    static constexpr std::int64_t lastRank = std::numeric_limits<std::int64_t>::max();

    bool readElements();
    [[nodiscard]] bool reports(std::size_t source) const;
    [[nodiscard]] std::int64_t rankAfter(std::int64_t rank) const;
    [[nodiscard]] Instant nextReport(std::size_t source) const;
    [[nodiscard]] Instant nextEntry(std::size_t source) const;
    [[nodiscard]] Instant nextChange(std::size_t source) const;
    void leaveTime();

    const algebra::Timing* timing_;
    std::span<const algebra::Source> sources_;
    TimeRange range_;
    std::vector<std::optional<Elements>> elements_;
    Instant time_;
    std::int64_t rank_ = lastRank;  ///< So many of the elements of `time_` have arrived.
    bool found_ = false;
    bool midway_ = false;
};

}  // namespace starql::engine
