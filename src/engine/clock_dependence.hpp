// Tells whether time alone can change the answer of a query that reads the time of its pulse.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algebra/plan.hpp"
#include "engine/rows.hpp"

namespace starql::engine {

/// It cannot while that time is only joined with empty relations, as in a silence.
class ClockDependence {
public:
    explicit ClockDependence(std::span<const algebra::Step> steps);

    /// Takes note of what a step has given out in a round.
    void note(std::size_t step, const Rows& output);

    /// Whether the answer may change at a pulse at which no window does.
    [[nodiscard]] bool holds();

private:
    struct State {
        bool counted = false;   ///< It is an input of a join of changes.
        std::int64_t size = 0;  ///< Of its relation, if it is counted.
        bool clocked = false;
    };

    [[nodiscard]] bool isClocked(const algebra::Step& step) const;
    [[nodiscard]] bool staysEmpty(std::size_t step) const;

    std::span<const algebra::Step> steps_;
    std::vector<State> states_;  ///< Empty if no step reads the time.
};

}  // namespace starql::engine
