// One registered query as it moves forward, in a worker or in `starql_step`.
//
// Results and checkpoint are written by one transaction. The operators' state outlives it, but only
// as a cache: it is rebuilt from the source rows whenever it cannot be trusted.
#pragma once

#include <memory>
#include <optional>

#include "engine/live.hpp"
#include "pg/live/live_plan.hpp"
#include "pg/live/result_sink.hpp"
#include "pg/scope.hpp"

namespace starql::pg {

/// Acts as a query's owner, with the settings of a run.
class OwnerScope {
public:
    explicit OwnerScope(const std::string& owner,
                        const std::string& searchPath = "pg_catalog, pg_temp");

private:
    RoleScope role_;
    SettingsScope settings_;
};

class LiveQuery {
public:
    explicit LiveQuery(RunRecord record) : record_(std::move(record)) {}

    /// Against the current model. State survives if the plan comes out the same.
    void compile();
    [[nodiscard]] bool needsCompiling() const {
        return !compiled_ || compiled_->relations.changed();
    }
    void expireCompilation() { compiled_.reset(); }

    /// Of a compiled query.
    [[nodiscard]] const LivePlan& compiled() const { return compiled_.value(); }
    [[nodiscard]] const algebra::Timing& timing() const { return plan_->queries.back().timing; }
    [[nodiscard]] const algebra::Plan& plan() const { return *plan_; }

    RunRecord& record() { return record_; }
    [[nodiscard]] const RunRecord& record() const { return record_; }

    /// If someone else has written the record, takes theirs. Then `forget` must be called.
    bool yieldTo(RunRecord stored);

    struct Limits {
        engine::Frontier frontier;
        Instant until = endOfTime;  ///< No result at or after it is written.
        bool shortTransaction = false;
        bool hasChanges = false;       ///< The log had some for it when the watermark was found.
        std::size_t heldByOthers = 0;  ///< Of the process's memory budget.
    };

    struct Outcome {
        std::int64_t rowsWritten = 0;
        bool caughtUp = true;
    };

    /// Repairs what tracked changes have spoilt, then writes the results that the watermark
    /// decides. A query without a checkpoint begins where a historic run would. If the transaction
    /// does not commit, the record must be put back as it was, and `forget` be called.
    Outcome cycle(Limits limits, Digests& digests);

    /// Takes a watermark that has not passed `nextPulse`, without a transaction.
    void skipTo(Instant watermark);

    /// Replaces the results in `times` by those of a historic run. The record must be locked.
    std::int64_t refresh(TimeRange times);

    /// Drops the operators' state.
    void forget() { state_.reset(); }

    [[nodiscard]] bool hasState() const { return state_ != nullptr; }
    [[nodiscard]] std::size_t stateBytes() const {
        return state_ ? state_->workspace.budget().used() : 0;
    }

    /// The first one from the checkpoint on. None after the query's END.
    [[nodiscard]] std::optional<Instant> nextPulse() const;

private:
    struct State {
        State(const algebra::Plan& plan, const engine::LiveRun::Start& start);

        engine::Workspace workspace;
        engine::LiveRun run;
        std::uint64_t staticDigest = 0;
        Instant occupiedThrough = beginningOfTime - 1;  ///< The result table has rows up to there.
    };

    class Pace;

    void lock();
    ResultSink openSink();
    std::vector<TimeRange> takeSpoiltResults();
    [[nodiscard]] Instant earliestPulse(Instant time) const;
    [[nodiscard]] Instant lastOrigin() const;
    TimeRange beginAnew();
    Outcome repair(const Limits& limits);
    bool staticDataChanged(Instant watermark, Digests& digests);
    void chargeStaticCheck(Duration start);
    bool begin(const Limits& limits);
    void build(Instant until);
    Outcome advance(const Limits& limits);
    Outcome write(State& state, Instant since, const Limits& limits, Pace& pace);
    void save();

    RunRecord record_;
    std::optional<LivePlan> compiled_;
    std::unique_ptr<algebra::Plan> plan_;  ///< The state refers to it.
    std::unique_ptr<State> state_;
    bool repairing_ = false;
    Duration nextStaticCheck_ = 0;
    Duration savedAt_ = 0;
    bool locked_ = false;  ///< In the current cycle.
};

}  // namespace starql::pg
