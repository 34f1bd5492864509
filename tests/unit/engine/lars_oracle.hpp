// What a LARS program must give by the definitions. It shares only the parser with the product.
#pragma once

#include "engine/lars_case.hpp"

namespace starql::test::lars {

constexpr std::string_view noObjection = "none";

struct Expectation {
    Outcome outcome;
    bool anyOne = false;          ///< One of each time's answer streams is to be given.
    TimeRange timeline = noTime;  ///< From the start of its first point to that of its last.
    Duration tick = oneSecond;

    /// The first difference at a time in `times`, in words, or `noObjection`.
    [[nodiscard]] std::string objectionTo(const Outcome& given, TimeRange times = {}) const;
};

/// None if there are too many interpretations to try. With `live`, it is that of a live query that
/// evaluates those times. Predicates must differ in their names, and #timeline must give points.
std::optional<Expectation> expectationOf(const Case& example, std::optional<TimeRange> live = {});

}  // namespace starql::test::lars
