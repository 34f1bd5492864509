#include "pg/live/live_query.hpp"

#include <set>

#include "pg/catalog.hpp"
#include "pg/execution.hpp"
#include "pg/live/change_log.hpp"
#include "pg/live/clock.hpp"
#include "pg/roles.hpp"
#include "pg/settings.hpp"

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

}  // namespace

OwnerScope::OwnerScope(const std::string& owner, const std::string& searchPath)
    : role_(roleNamed(owner)),
      settings_(
          {{"jit", "off"}, {"starql.enable_incremental", "on"}, {"search_path", searchPath}}) {}

LiveQuery::State::State(const algebra::Plan& plan)
    : workspace(settings().maxStateBytes(), engine::iriPrefixesOf(plan)) {}

void LiveQuery::compile() {
    const OwnerScope owner(record_.owner);
    const FreshSnapshot snapshot;
    Warnings givenAtRegistration;
    relations_.reset();
    const algebra::Model model = loadModel();
    prepared_ = prepareQuery(model, record_.name, {}, givenAtRegistration);
    if (!plan_ || *plan_ != prepared_.plan) {
        forget();
        plan_ = std::make_unique<algebra::Plan>(prepared_.plan.value());
    }
    std::set<std::string> streams;
    record_.upstream.clear();
    for (const algebra::QueryPlan& query : plan_->queries) {
        for (const algebra::Source& source : query.sources) {
            if (!source.query) {
                streams.insert(source.name);
            }
        }
        if (&query != &plan_->queries.back()) {
            record_.upstream.push_back(foldName(query.name));
        }
    }
    record_.streams.assign(streams.begin(), streams.end());
    std::vector<std::string> statements;
    std::ranges::transform(plan_->reads, std::back_inserter(statements), &algebra::Read::sql);
    streams_ = prepared_.streams;
    std::erase_if(streams_,
                  [&](const mapping::Stream& stream) { return !streams.contains(stream.name); });
    namesTimes_ = std::ranges::any_of(model.mappings, [&](const mapping::Mapping& mapping) {
        return mapping.time && mapping.time->named && streams.contains(mapping.time->stream);
    });
    staticWatch_.emplace(record_.owner, prepared_, streams_);
    relations_.emplace(statements);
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
    const OwnerScope owner(record_.owner, prepared_.searchPath);
    locked_ = false;
    sink_.reset();
    const std::int64_t repaired = !state_ || limits.hasChanges ? repair() : 0;

    const FreshSnapshot snapshot;
    if (record_.watermark > limits.watermark) {
        limits.watermark = *record_.watermark;
        limits.silentAfter = endOfTime;
    }
    const bool outdated = staticDataChanged(limits.watermark, digests);
    if (outdated) {
        forget();
    }
    const Duration start = steadyClock();
    if (!state_ && !build(limits)) {
        return {};
    }
    ServerDatabase database(state_->workspace.terms());
    Outcome outcome = advance(database, limits);
    database.closePortals();
    if (outdated) {
        chargeStaticCheck(start);
    }
    outcome.rowsWritten += repaired;
    if (locked_ || steadyClock() - savedAt_ >= idleSaveInterval) {
        save();
    }
    return outcome;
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

ResultSink& LiveQuery::sink() {
    lock();
    return sink_ ? *sink_ : sink_.emplace(record_, prepared_.columnNames());
}

std::int64_t LiveQuery::repair() {
    lock();
    const Duration gap = pulsesWorthARun * plan_->queries.back().timing.pulses.step;
    const Instant checkpoint = record_.checkpoint.value_or(beginningOfTime);
    std::vector<TimeRange> spoilt;
    for (const Change& change :
         takeChanges(record_.name, record_.watermark.value_or(beginningOfTime), gap)) {
        record_.lateRows +=
            std::ranges::count(record_.streams, change.stream) > 0 ? change.rows : 0;
        const TimeRange affected = engine::resultsAffected(*plan_, change.stream, change.times);
        if (!affected.empty()) {
            spoilt.push_back(affected);
        }
    }
    std::ranges::sort(spoilt, {}, &TimeRange::first);
    TimeRange owed{record_.began.value_or(checkpoint), checkpoint - 1};
    if (record_.retention) {
        owed.first = std::max(owed.first, checkpoint - *record_.retention);
    }
    std::int64_t written = 0;
    for (auto next = spoilt.begin(); next != spoilt.end();) {
        TimeRange times = *next;
        for (; next != spoilt.end() && next->first - gap <= times.last; ++next) {
            times = times.spanning(*next);
        }
        if (times.last >= checkpoint) {
            forget();
        }
        written += times.within(owed).empty() ? 0 : recompute(times.within(owed));
    }
    return written;
}

std::int64_t LiveQuery::recompute(TimeRange times) {
    const OwnerScope owner(record_.owner, prepared_.searchPath);
    ResultSink results(record_, prepared_.columnNames());
    results.remove(times);
    {
        const FreshSnapshot snapshot;
        Execution(prepared_, {times.first, times.last + 1}, ResultShape::Form::RowType,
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
    const bool changed = staticWatch_.value().digest(digests) != state_->staticDigest;
    chargeStaticCheck(start);
    return changed;
}

void LiveQuery::chargeStaticCheck(Duration start) {
    nextStaticCheck_ = std::max(nextStaticCheck_, start - staticCheckCredit) +
                       staticCheckPause * (steadyClock() - start);
}

/// False if the query has no checkpoint, and nothing to begin with either.
bool LiveQuery::build(const Limits& limits) {
    const std::optional<Instant> occupied = sink().newest();
    state_ = std::make_unique<State>(*plan_);
    state_->occupiedThrough = occupied.value_or(state_->occupiedThrough);
    engine::LiveRun::Start start{.countedUntil = record_.countedUntil};
    if (!record_.checkpoint) {
        ServerDatabase database(state_->workspace.terms());
        engine::IncrementalEvaluation history(*plan_, database, state_->workspace);
        const TimeRange times = history.schedule({.until = endOfTime});
        database.closePortals();
        const algebra::Timing& timing = plan_->queries.back().timing;
        const Instant firstPulse = timing.pulses.ceil(times.first - timing.stampOffset);
        if (times.empty() || firstPulse >= limits.watermark ||
            firstPulse + timing.stampOffset >= limits.until) {
            return false;
        }
        record_.began = record_.checkpoint = times.first;
        start.lifetimes = history.lifetimes();
    }
    start.times = {record_.checkpoint.value_or(0), limits.until - 1};
    state_->run.emplace(*plan_, state_->workspace, std::move(start));
    Digests underThisSnapshot;
    state_->staticDigest = staticWatch_.value().digest(underThisSnapshot);
    return true;
}

LiveQuery::Outcome LiveQuery::advance(engine::Database& database, const Limits& limits) {
    engine::LiveRun& run = state_->run.value();
    std::optional<Duration> deadline;
    const auto goOn = [&, start = steadyClock()] {
        const Duration now = steadyClock();
        deadline = deadline.value_or(
            start + std::max(shortTransaction, timesTheFirstPulse * (now - start)));
        return !limits.shortTransaction || now < *deadline;
    };
    std::optional<TupleWriter> writer;
    const auto take = [&](const engine::Rows& rows) {
        if (!writer) {
            writer.emplace(ResultShape{ResultShape::Form::RowType, prepared_.columnNames()},
                           sink().pending().descriptor(), state_->workspace.terms());
        }
        writer->write(rows, sink().pending());
    };
    const engine::Frontier frontier{limits.watermark, namesTimes_ ? endOfTime : limits.silentAfter};
    Outcome outcome{.caughtUp = run.advance(database, frontier, take, goOn)};
    const TimeRange done{record_.checkpoint.value_or(0), run.checkpointAt(limits.watermark) - 1};
    if (!done.empty() && done.first <= state_->occupiedThrough) {
        sink().remove(done);
    }
    outcome.rowsWritten = writer ? sink().insert(done) : 0;
    if (const auto rowsRead = static_cast<std::int64_t>(run.tail().takeRowCount()); rowsRead > 0) {
        lock();
        record_.rowsIn += rowsRead;
    }
    record_.rowsOut += outcome.rowsWritten;
    record_.countedUntil = run.tail().countedUntil();
    skipTo(limits.watermark);
    return outcome;
}

void LiveQuery::skipTo(Instant watermark) {
    if (watermark > record_.watermark.value_or(beginningOfTime)) {
        record_.watermark = watermark;
    }
    record_.checkpoint =
        state_->run.value().checkpointAt(record_.watermark.value_or(beginningOfTime));
}

void LiveQuery::save() {
    lock();
    if (record_.retention && record_.checkpoint) {
        sink().remove({beginningOfTime,
                       std::max(beginningOfTime, *record_.checkpoint - *record_.retention - 1)});
    }
    saveRun(record_);
    savedAt_ = steadyClock();
}

}  // namespace starql::pg
