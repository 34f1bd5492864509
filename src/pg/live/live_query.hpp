// One registered query as it moves forward, in a worker or in `starql_step`.
//
// Results and checkpoint are written by one transaction. The operators' state outlives it, but only
// as a cache: it is rebuilt from the source rows whenever it cannot be trusted.
#pragma once

#include <exception>
#include <memory>
#include <optional>

#include "engine/live.hpp"
#include "pg/live/relations.hpp"
#include "pg/live/result_sink.hpp"
#include "pg/live/static_watch.hpp"
#include "pg/prepared_query.hpp"
#include "pg/scope.hpp"

namespace starql::pg {

/// Another transaction has changed the query's record, or is doing so. This one must roll back.
struct Superseded : std::exception {};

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
    [[nodiscard]] bool needsCompiling() const { return !relations_ || relations_->changed(); }
    void expireCompilation() { relations_.reset(); }

    /// Of a compiled query.
    [[nodiscard]] const PreparedQuery& prepared() const { return prepared_; }
    [[nodiscard]] const algebra::Plan& plan() const { return *plan_; }
    [[nodiscard]] const Relations& relations() const { return *relations_; }
    [[nodiscard]] const std::vector<mapping::Stream>& streams() const { return streams_; }

    RunRecord& record() { return record_; }
    [[nodiscard]] const RunRecord& record() const { return record_; }

    /// If someone else has written the record, takes theirs. Then `forget` must be called.
    bool yieldTo(RunRecord stored);

    struct Limits {
        Instant watermark = beginningOfTime;
        Instant silentAfter =
            endOfTime;              ///< No table of a stream has a row from there to the watermark.
        Instant until = endOfTime;  ///< No result at or after it is written.
        bool shortTransaction = false;
        bool hasChanges = false;  ///< The log had some for it when the watermark was found.
    };

    struct Outcome {
        std::int64_t rowsWritten = 0;
        bool caughtUp = true;
    };

    /// Repairs what tracked changes have spoilt, then writes the results that the watermark
    /// decides. A query without a checkpoint begins where a historic run would. After an exception
    /// the transaction must roll back, and `forget` be called.
    Outcome cycle(Limits limits, Digests& digests);

    /// Takes a watermark that decides no pulse, without a transaction.
    void skipTo(Instant watermark);

    /// Replaces the results in `times`. The record must be locked.
    std::int64_t recompute(TimeRange times);

    /// Drops the operators' state.
    void forget() { state_.reset(); }

    [[nodiscard]] bool hasState() const { return state_ != nullptr; }
    /// Of a query with state; see `engine::LiveRun`.
    [[nodiscard]] std::optional<Instant> nextPulse() const { return state_->run->nextPulse(); }
    [[nodiscard]] std::size_t stateBytes() const {
        return state_ ? state_->workspace.budget().used() : 0;
    }

private:
    struct State {
        explicit State(const algebra::Plan& plan);

        engine::Workspace workspace;
        std::optional<engine::LiveRun> run;
        std::uint64_t staticDigest = 0;
        Instant occupiedThrough = beginningOfTime - 1;  ///< The result table has rows up to there.
    };

    void lock();
    ResultSink& sink();
    std::int64_t repair();
    bool staticDataChanged(Instant watermark, Digests& digests);
    void chargeStaticCheck(Duration start);
    bool build(const Limits& limits);
    Outcome advance(engine::Database& database, const Limits& limits);
    void save();

    RunRecord record_;
    PreparedQuery prepared_;
    std::unique_ptr<algebra::Plan> plan_;  ///< The state refers to it.
    std::vector<mapping::Stream> streams_;
    bool namesTimes_ = false;  ///< A mapping does, so its facts may lie where the stream is silent.
    std::optional<Relations> relations_;
    std::optional<StaticWatch> staticWatch_;
    std::unique_ptr<State> state_;
    Duration nextStaticCheck_ = 0;
    Duration savedAt_ = 0;

    // Valid within a cycle only.
    bool locked_ = false;
    std::optional<ResultSink> sink_;
};

}  // namespace starql::pg
