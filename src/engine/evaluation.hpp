// What the incremental engine and the reference evaluator have in common: which pulses a script's
// queries have, and how a query reads its sources.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "algebra/plan.hpp"
#include "algebra/pulses.hpp"
#include "engine/database.hpp"
#include "engine/pulse_cursor.hpp"
#include "engine/workspace.hpp"

namespace starql::engine {

/// The caller's choice of output times: `since <= time < until`.
struct Period {
    std::optional<Instant> since;
    std::optional<Instant> until;
};

/// For each query, the range that holds all its pulses; with a `Timeline`, its ends are the first
/// and the last. It depends on the data, and is fixed before a run is cut into slices.
using Lifetimes = std::vector<TimeRange>;

struct StepStatistics {
    std::uint64_t rows = 0;         ///< Given out.
    std::uint64_t nanoseconds = 0;  ///< Only if the run is timed.
    std::uint64_t peakBytes = 0;
};

/// By query, then by step.
using Statistics = std::vector<std::vector<StepStatistics>>;

class Evaluation {
public:
    Evaluation(const Evaluation&) = delete;
    Evaluation& operator=(const Evaluation&) = delete;
    virtual ~Evaluation() = default;

    /// Finds the lifetimes, and returns the output times of the last query within `period`.
    TimeRange schedule(const Period& period);

    /// Sets the lifetimes of a run that has no end but END, without a look at the data. `origins`
    /// has one for each query, or is empty: a timeline without START has then no pulse.
    void scheduleFrom(std::span<const Instant> origins);

    [[nodiscard]] const Lifetimes& lifetimes() const { return lifetimes_; }
    void adopt(Lifetimes lifetimes) { lifetimes_ = std::move(lifetimes); }

    /// The last query's rows whose time lies in `times`. Adjacent ranges concatenate exactly.
    std::unique_ptr<Cursor> open(TimeRange times);

    /// Calls `body(rows)` for each batch of `open(times)`, whose rows have `width` columns.
    template <typename Body>
    void run(TimeRange times, std::size_t width, Body body) {
        run(*open(times), width, body);
    }

    /// The same for a cursor that gives those rows.
    template <typename Body>
    void run(Cursor& rows, std::size_t width, Body body) {
        drain(rows, Rows(width, &workspace_.account("the result")), workspace_.batchRows(), body);
    }

    /// Of all cursors so far; empty if there are no operators.
    [[nodiscard]] virtual Statistics statistics() const { return {}; }

    /// About the times of the rows that `open(times)` reads, for each source of each query.
    [[nodiscard]] std::vector<std::vector<TimeRange>> inputRanges(TimeRange times) const;

    PulseCursor openPulses(std::size_t query, TimeRange range);

    /// Opens what a scan reads for `pulses`, which must outlive it. The rows' times are without
    /// lag. For a numbered window see `numbered`.
    std::unique_ptr<Cursor> openInput(std::size_t query, std::optional<std::size_t> source,
                                      std::optional<std::size_t> read, const PulseCursor& pulses);
    [[nodiscard]] std::size_t widthOf(std::size_t query, std::optional<std::size_t> source,
                                      std::optional<std::size_t> read) const;

    /// The incremental engine evaluates no pulse from this time on, until it is moved.
    void pauseAt(Instant time) { pause_ = time; }
    [[nodiscard]] Instant pause() const { return pause_; }

    Workspace& workspace() { return workspace_; }

    /// The pulses to evaluate. Those before `firstEmitted` are only there for ISTREAM or DSTREAM to
    /// compare with.
    struct Pulses {
        TimeRange range;
        Instant firstEmitted = beginningOfTime;
    };

protected:
    struct Outline {
        const algebra::Timing* timing;
        const std::vector<algebra::Source>* sources;
        std::size_t width;  ///< Of its rows.

        [[nodiscard]] Duration spacing() const { return algebra::pulseSpacing(*timing, *sources); }
    };

    template <typename Queries>
    Evaluation(const Queries& queries, const std::vector<algebra::Read>& reads, Database& database,
               Workspace& workspace)
        : reads_(reads), database_(database), workspace_(workspace) {
        for (const auto& query : queries) {
            queries_.push_back({&query.timing, &query.sources, widthOfRows(query)});
        }
    }

    virtual std::unique_ptr<Cursor> evaluate(std::size_t query, Pulses pulses) = 0;

private:
    static std::size_t widthOfRows(const algebra::Query& query) { return query.columns.size(); }
    static std::size_t widthOfRows(const algebra::QueryPlan& query) { return query.width; }

    std::unique_ptr<Cursor> openQuery(std::size_t query, TimeRange times);
    std::unique_ptr<Cursor> openRows(const algebra::Source& source, std::optional<std::size_t> read,
                                     TimeRange range);
    [[nodiscard]] std::size_t widthOf(const algebra::Source& source,
                                      std::optional<std::size_t> read) const;
    [[nodiscard]] TimeRange pulsesOf(std::size_t query, TimeRange times) const;
    Instant pulseBefore(std::size_t query, Instant time);
    [[nodiscard]] TimeRange inputRange(std::size_t query, std::size_t source,
                                       TimeRange pulses) const;
    TimeRange lifetimeOf(std::size_t query, const Period& period);
    TimeRange timelineOf(const algebra::Timeline& timeline, Instant horizon);
    [[nodiscard]] Instant horizonOf(const Period& period) const;
    TimeRange extentOf(const algebra::Source& source, bool needsFirst, bool needsLast,
                       Instant horizon);
    std::optional<Instant> firstRowOf(std::size_t query, Instant horizon);
    std::optional<Instant> lastRowOf(std::size_t query);

    std::vector<Outline> queries_;
    const std::vector<algebra::Read>& reads_;
    Database& database_;
    Workspace& workspace_;
    Lifetimes lifetimes_;
    Instant pause_ = endOfTime + 1;
};

}  // namespace starql::engine
