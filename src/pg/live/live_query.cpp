#include "pg/live/live_query.hpp"

#include "algebra/pulses.hpp"
#include "pg/execution.hpp"
#include "pg/live/change_log.hpp"
#include "pg/live/clock.hpp"
#include "pg/roles.hpp"
#include "pg/settings.hpp"
#include "pg/workspace.hpp"

namespace starql::pg {
namespace {

/// For evaluating in one transaction. Without a time index the first row may take far longer, and
/// that cost must not be paid again for every few rows.
constexpr Duration shortTransaction = oneSecond / 10;
constexpr int timesTheFirstPulse = 4;

/// Looking for changes of static data, and rebuilding the state after them, take at most a tenth of
/// the time. What the last second has not used may be spent at once.
constexpr int staticCheckPause = 10;
constexpr Duration staticCheckCredit = oneSecond;

/// A cycle that moves nothing but the checkpoint need not write it every time.
constexpr Duration idleSaveInterval = 10 * oneSecond;

/// Changes are repaired in one run if fewer pulses than this lie between them.
constexpr int pulsesWorthARun = 32;

std::vector<TimeRange> merged(std::vector<TimeRange> ranges, Duration gap) {
    std::erase_if(ranges, [](TimeRange range) { return range.empty(); });
    std::ranges::sort(ranges, {}, &TimeRange::first);
    std::vector<TimeRange> apart;
    for (const TimeRange range : ranges) {
        if (apart.empty() || range.first - gap > apart.back().last) {
            apart.push_back(range);
        }
        apart.back() = apart.back().spanning(range);
    }
    return apart;
}

/// Where a historic run with no `since` would begin.
struct Beginning {
    Instant time;                  ///< `endOfTime` if nowhere.
    std::vector<Instant> origins;  ///< Empty then.
};

Beginning beginningOf(const algebra::Plan& plan) {
    const FreshSnapshot snapshot;
    engine::Workspace workspace = workspaceFor(&plan);
    ServerDatabase database(workspace);
    engine::IncrementalEvaluation history(plan, database, workspace);
    const TimeRange times = history.schedule({.until = endOfTime});
    database.closePortals();
    if (times.empty()) {
        return {endOfTime};
    }
    Beginning beginning{times.first};
    for (const TimeRange& lifetime : history.lifetimes()) {
        beginning.origins.push_back(lifetime.empty() ? beginningOfTime : lifetime.first);
    }
    return beginning;
}

}  // namespace

OwnerScope::OwnerScope(const std::string& owner, const std::string& searchPath)
    : role_(roleNamed(owner)),
      settings_(
          {{"jit", "off"}, {"starql.enable_incremental", "on"}, {"search_path", searchPath}}) {}

LiveQuery::State::State(const algebra::Plan& plan, const engine::LiveRun::Start& start)
    : workspace(workspaceFor(&plan)), run(plan, workspace, start) {}

/// Says when a transaction has done enough.
class LiveQuery::Pace {
public:
    explicit Pace(bool limited) : limited_(limited) {}

    /// To be asked after each pulse.
    bool goOn() {
        const Duration spent = steadyClock() - start_;
        allowed_ = allowed_.value_or(std::max(shortTransaction, timesTheFirstPulse * spent));
        return !limited_ || spent < *allowed_;
    }

private:
    bool limited_;
    Duration start_ = steadyClock();
    std::optional<Duration> allowed_;
};

void LiveQuery::compile() {
    const OwnerScope owner(record_.owner);
    const FreshSnapshot snapshot;
    compiled_.reset();
    const LivePlan& compiled = compiled_.emplace(compileLive(record_.name, record_.owner));
    if (!plan_ || *plan_ != compiled.prepared.plan) {
        forget();
        plan_ = std::make_unique<algebra::Plan>(compiled.prepared.plan.value());
    }
    record_.upstream = compiled.upstream;
    record_.streams.resize(compiled.streams.size());
    std::ranges::transform(compiled.streams, record_.streams.begin(), &mapping::Stream::name);
    if (record_.origins.size() != plan_->queries.size()) {
        record_.origins.clear();
    }
}

bool LiveQuery::yieldTo(RunRecord stored) {
    if (stored.revision == record_.revision && stored.owner == record_.owner) {
        return false;
    }
    record_ = std::move(stored);
    expireCompilation();
    return true;
}

LiveQuery::Outcome LiveQuery::cycle(Limits limits, Digests& digests) {
    const OwnerScope owner(record_.owner, compiled().prepared.searchPath);
    locked_ = false;
    const bool repairs = !state_ || limits.hasChanges || repairing_;
    const Outcome repaired = repairs ? repair(limits) : Outcome();
    repairing_ = !repaired.caughtUp;

    // The log may have held rows that the poll did not see.
    const Instant watermark = record_.watermark.value_or(beginningOfTime);
    if (repairs || watermark > limits.frontier.watermark || !compiled().retimed.empty()) {
        limits.frontier = {.watermark = std::max(watermark, limits.frontier.watermark)};
    }
    const FreshSnapshot snapshot;
    const bool outdated = staticDataChanged(limits.frontier.watermark, digests);
    const Duration start = steadyClock();
    if (!state_ || outdated) {
        forget();
        if (begin(limits)) {
            build(limits.until);
        }
    }
    const Outcome advanced = state_ ? advance(limits) : Outcome();
    if (outdated) {
        chargeStaticCheck(start);
    }
    if (locked_ || steadyClock() - savedAt_ >= idleSaveInterval) {
        save();
    }
    return {repaired.rowsWritten + advanced.rowsWritten, repaired.caughtUp && advanced.caughtUp};
}

Instant LiveQuery::earliestPulse(Instant time) const {
    return algebra::earliestPulse(timing(), plan_->queries.back().sources, time);
}

std::optional<Instant> LiveQuery::nextPulse() const {
    const TimeRange rest = timing().clip(
        {record_.checkpoint.value_or(beginningOfTime) - timing().stampOffset, endOfTime});
    const Instant pulse = earliestPulse(rest.first);
    return pulse <= rest.last ? std::optional(pulse) : std::nullopt;
}

/// Only when there is something to write, so that an idle query needs no transaction id.
void LiveQuery::lock() {
    if (locked_) {
        return;
    }
    std::optional<RunRecord> current = lockRun(record_.name, IfLocked::Skip);
    if (!current || yieldTo(std::move(*current))) {
        throw Superseded();
    }
    locked_ = true;
}

ResultSink LiveQuery::openSink() {
    lock();
    return {record_, compiled().prepared.columnNames()};
}

/// In order and apart, and only those that the result table should have.
std::vector<TimeRange> LiveQuery::takeSpoiltResults() {
    const Duration gap =
        pulsesWorthARun * algebra::pulseSpacing(timing(), plan_->queries.back().sources);
    const Instant checkpoint = record_.checkpoint.value_or(beginningOfTime);
    std::vector<TimeRange> spoilt;
    bool beginningMoved = false;
    for (const Change& change :
         takeChanges(record_.name, record_.watermark.value_or(beginningOfTime), gap)) {
        if (change.stream.empty()) {
            spoilt.push_back(change.times);
        } else if (std::ranges::count(record_.streams, change.stream) > 0) {
            spoilt.push_back(engine::resultsAffected(*plan_, change.stream, change.times));
            record_.lateRows += change.rows;
            if (change.times.first > lastOrigin()) {
                continue;
            }
            if (timing().timeline) {
                // A rule can tell at any later point where the timeline begins.
                spoilt.back().last = endOfTime;
            } else {
                beginningMoved = true;
            }
        }
    }
    if (beginningMoved) {
        spoilt.push_back(beginAnew());
    }
    TimeRange owed{record_.began.value_or(checkpoint), checkpoint - 1};
    if (record_.retention) {
        owed.first = std::max(owed.first, checkpoint - *record_.retention);
    }
    for (TimeRange& times : spoilt) {
        if (!times.empty() && times.last >= checkpoint) {
            forget();
        }
        times = times.within(owed);
    }
    return merged(std::move(spoilt), gap);
}

/// No later row has a say in the origins.
Instant LiveQuery::lastOrigin() const {
    const bool followsData = timing().timeline && !timing().start;
    if (record_.origins.empty()) {
        return followsData ? endOfTime : beginningOfTime - 1;
    }
    return engine::watermarkFor(*plan_, std::ranges::max(record_.origins)) -
           (timing().timeline ? 1 : 0);
}

/// Returns the times of the results that may depend on where the run begins.
TimeRange LiveQuery::beginAnew() {
    const Instant former = lastOrigin();
    Beginning beginning = beginningOf(*plan_);
    record_.origins.clear();
    if (beginning.time < record_.checkpoint) {
        record_.began = std::min(record_.began, std::optional(beginning.time));
        record_.origins = std::move(beginning.origins);
    }
    TimeRange spoilt = noTime;
    for (const std::string& stream : record_.streams) {
        spoilt = spoilt.spanning(engine::resultsAffected(
            *plan_, stream, {beginningOfTime, std::max(former, lastOrigin())}));
    }
    return spoilt;
}

/// What a short transaction has no time for goes back into the log.
LiveQuery::Outcome LiveQuery::repair(const Limits& limits) {
    lock();
    std::vector<TimeRange> spoilt = takeSpoiltResults();
    if (timing().timeline && !spoilt.empty()) {
        record_.origins = beginningOf(*plan_).origins;
    }
    const FreshSnapshot snapshot;
    Limits behind = limits;
    behind.frontier = {.watermark = record_.watermark.value_or(beginningOfTime)};
    behind.heldByOthers += stateBytes();
    Pace pace(limits.shortTransaction);
    std::int64_t written = 0;
    for (TimeRange& times : spoilt) {
        State state(*plan_, {.times = times, .origins = record_.origins});
        state.occupiedThrough = endOfTime;
        const Outcome outcome = write(state, times.first, behind, pace);
        written += outcome.rowsWritten;
        times.first =
            outcome.caughtUp ? times.last + 1 : state.run.checkpointAt(behind.frontier.watermark);
        if (!outcome.caughtUp || !pace.goOn()) {
            break;
        }
    }
    std::erase_if(spoilt, [](TimeRange times) { return times.empty(); });
    logSpoiltResults(record_.name, spoilt);
    return {written, spoilt.empty()};
}

std::int64_t LiveQuery::refresh(TimeRange times) {
    const PreparedQuery& prepared = compiled().prepared;
    const OwnerScope owner(record_.owner, prepared.searchPath);
    ResultSink results(record_, prepared.columnNames());
    results.remove(times);
    {
        const FreshSnapshot snapshot;
        Execution(prepared, {times.first, times.last + 1}, ResultShape::Form::RowType,
                  results.pending().descriptor(), false)
            .run(&results.pending());
    }
    return results.insert(times);
}

/// Looks only if a pulse is due.
bool LiveQuery::staticDataChanged(Instant watermark, Digests& digests) {
    const Duration start = steadyClock();
    if (!state_ || nextPulse().value_or(endOfTime) >= watermark || start < nextStaticCheck_) {
        return false;
    }
    const bool changed = compiled().staticWatch.digest(digests) != state_->staticDigest;
    chargeStaticCheck(start);
    return changed;
}

void LiveQuery::chargeStaticCheck(Duration start) {
    nextStaticCheck_ = std::max(nextStaticCheck_, start - staticCheckCredit) +
                       staticCheckPause * (steadyClock() - start);
}

/// Sets the first checkpoint, unless no pulse is due yet: older rows may then still come. A
/// timeline begins by the data wherever the checkpoint is.
bool LiveQuery::begin(const Limits& limits) {
    if (record_.checkpoint && !timing().timeline) {
        return true;
    }
    Beginning beginning = beginningOf(*plan_);
    const Instant firstPulse = earliestPulse(beginning.time - timing().stampOffset);
    if (beginning.time == endOfTime || firstPulse >= limits.frontier.watermark ||
        firstPulse + timing().stampOffset >= limits.until) {
        return false;
    }
    if (!record_.checkpoint) {
        record_.checkpoint = beginning.time;
        record_.began = timing().timeline ? beginningOfTime : beginning.time;
    }
    record_.origins = std::move(beginning.origins);
    return true;
}

void LiveQuery::build(Instant until) {
    const std::optional<Instant> occupied = openSink().newest();
    state_ = std::make_unique<State>(
        *plan_,
        engine::LiveRun::Start{
            {record_.checkpoint.value_or(0), until - 1}, record_.origins, record_.countedUntil});
    state_->occupiedThrough = occupied.value_or(state_->occupiedThrough);
    Digests underThisSnapshot;
    state_->staticDigest = compiled().staticWatch.digest(underThisSnapshot);
}

LiveQuery::Outcome LiveQuery::advance(const Limits& limits) {
    Pace pace(limits.shortTransaction);
    const Outcome outcome = write(*state_, record_.checkpoint.value_or(0), limits, pace);
    engine::Tail& tail = state_->run.tail();
    if (const auto rowsRead = static_cast<std::int64_t>(tail.takeRowCount()); rowsRead > 0) {
        lock();
        record_.rowsIn += rowsRead;
    }
    record_.rowsOut += outcome.rowsWritten;
    record_.countedUntil = tail.countedUntil();
    skipTo(limits.frontier.watermark);
    return outcome;
}

/// Moves a state on from its checkpoint, `since`. Its results replace what the table has there.
LiveQuery::Outcome LiveQuery::write(State& state, Instant since, const Limits& limits, Pace& pace) {
    state.workspace.budget().share(settings().maxStateBytes(), limits.heldByOthers);
    ServerDatabase database(state.workspace);
    std::optional<ResultSink> sink;
    std::optional<TupleWriter> writer;
    const auto take = [&](const engine::Rows& rows) {
        if (!sink || !writer) {
            sink.emplace(openSink());
            writer.emplace(compiled().prepared.shape(ResultShape::Form::RowType),
                           sink->pending().descriptor(), state.workspace.terms());
        }
        writer->write(rows, sink->pending());
    };
    const bool caughtUp =
        state.run.advance(database, limits.frontier, take, [&] { return pace.goOn(); });
    database.closePortals();
    const TimeRange done{since, state.run.checkpointAt(limits.frontier.watermark) - 1};
    if (!done.empty() && done.first <= state.occupiedThrough) {
        (sink ? *sink : sink.emplace(openSink())).remove(done);
    }
    return {sink ? sink->insert(done) : 0, caughtUp};
}

void LiveQuery::skipTo(Instant watermark) {
    if (watermark > record_.watermark.value_or(beginningOfTime)) {
        record_.watermark = watermark;
    }
    record_.checkpoint = state_->run.checkpointAt(record_.watermark.value_or(beginningOfTime));
}

void LiveQuery::save() {
    lock();
    if (record_.retention && record_.checkpoint) {
        openSink().remove({beginningOfTime, std::max(beginningOfTime, *record_.checkpoint -
                                                                          *record_.retention - 1)});
    }
    saveRun(record_);
    savedAt_ = steadyClock();
}

}  // namespace starql::pg
