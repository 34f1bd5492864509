// A query's pulses, and those at which a window holds a time. All is found by arithmetic.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "algebra/translating/draft.hpp"

namespace starql::algebra::translating {

/// What is known of a query's times before any data is read. An open end lies at the end of time.
struct Bounds {
    TimeRange evaluated;  ///< It holds the pulses.
    Instant firstEmitted = beginningOfTime;
    /// These ends of `evaluated` are narrowed to the extent of the data.
    bool firstFromData = false;
    bool lastFromData = false;
};

/// For each query. `since` and `until` mean what they do in `engine::Evaluation::schedule`.
std::vector<Bounds> boundsOf(const Plan& plan, std::optional<Instant> since,
                             std::optional<Instant> until);

class Pulses {
public:
    /// `results` has those of the queries before this one, as facts.
    Pulses(Draft& draft, const QueryPlan& query, const Bounds& bounds,
           std::span<const Relation> results);

    [[nodiscard]] Duration step() const { return grid_.step; }
    [[nodiscard]] const std::string& first() const { return first_; }
    [[nodiscard]] const std::string& last() const { return last_; }

    /// The first pulse at which the window has reached a time, and the last before it has passed
    /// it.
    [[nodiscard]] std::string entering(const Window& window, const std::string& time) const;
    [[nodiscard]] std::string leaving(const Window& window, const std::string& time) const;

    /// The newest time that the window holds at a pulse.
    [[nodiscard]] std::string endOf(const Window& window, const std::string& pulse) const;

    /// In the list of a SELECT: a row for each pulse from one to another.
    [[nodiscard]] Value between(const std::string& first, const std::string& last) const;

    /// A row for each pulse.
    const Relation& all();

    /// The rows with their pulses: static ones once for each.
    Relation spread(const Relation& rows);

private:
    /// Whether the window moves at every pulse, and then ends there.
    [[nodiscard]] bool keepsStep(const Window& window) const;

    Draft* draft_;
    Grid grid_;
    std::string first_;
    std::string last_;
    std::optional<Relation> all_;
};

}  // namespace starql::algebra::translating
