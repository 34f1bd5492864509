// The live driver: the operators of a historic run, fed a little further in each cycle.
#pragma once

#include <functional>
#include <string_view>

#include "engine/incremental.hpp"
#include "engine/tail.hpp"

namespace starql::engine {

/// After an exception it can only be destroyed.
class LiveRun {
public:
    struct Start {
        TimeRange times;               ///< Of the result rows that are wanted.
        std::vector<Instant> origins;  ///< Where each query's pulses begin, if not only by START.
        Instant countedUntil = beginningOfTime;  ///< Older input rows are not counted again.
    };

    LiveRun(const algebra::Plan& plan, Workspace& workspace, const Start& start);

    /// Reads the rows before the watermark, which never falls, and gives `take` the results that
    /// they decide, in whole instants. Returns false if `goOn` ended it before that.
    bool advance(Database& database, Frontier frontier,
                 const std::function<void(const Rows&)>& take, const std::function<bool()>& goOn);

    /// All results before this time have been given. The watermark is the last one, or a later one
    /// that has passed no further pulse.
    [[nodiscard]] Instant checkpointAt(Instant watermark) const;

    Tail& tail() { return tail_; }

private:
    const algebra::Timing& timing_;
    Tail tail_;
    IncrementalEvaluation evaluation_;
    TimeRange rest_;
    Instant complete_;
    std::unique_ptr<Cursor> cursor_;
    Rows rows_;
};

/// The times of all results that can depend on a row of `stream` with a time in `changed`.
TimeRange resultsAffected(const algebra::Plan& plan, std::string_view stream, TimeRange changed);

/// A watermark under which all results before `until` are decided.
Instant watermarkFor(const algebra::Plan& plan, Instant until);

}  // namespace starql::engine
