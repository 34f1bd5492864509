#include "pg/live/task.hpp"

#include "algebra/print_timing.hpp"
#include "pg/live/change_log.hpp"
#include "pg/live/process.hpp"
#include "pg/settings.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "miscadmin.h"
#include "pgstat.h"
}

namespace starql::pg {
namespace {

/// Between pulses, rows are taken in this often, so that the pulse itself has few left to read.
constexpr Duration readAheadInterval = oneSecond / 4;
constexpr Duration idleReadAheadInterval = 10 * oneSecond;

constexpr Duration firstBackoff = oneSecond / 4;
constexpr Duration maxBackoff = 8 * oneSecond;
constexpr int doublingsToMaxBackoff = 5;

constexpr std::string_view lockNotAvailable = "55P03";
constexpr std::string_view tableLock = "a lock on one of its tables";

}  // namespace

std::shared_ptr<Watches::Entry> Watches::of(const std::string& owner,
                                            const mapping::Stream& stream) {
    std::erase_if(entries_, [](const auto& each) { return each.second.expired(); });
    std::weak_ptr<Entry>& known = entries_[{owner, stream.name}];
    std::shared_ptr<Entry> entry = known.lock();
    if (!entry || entry->watch.stream() != stream) {
        known = entry = std::make_shared<Entry>(Entry{StreamWatch(stream, std::nullopt)});
    }
    return entry;
}

void Task::adopt(RunRecord stored) {
    if (query_.yieldTo(std::move(stored))) {
        query_.forget();
        dueAt_ = 0;
        caughtUp_ = false;
    }
}

void Task::noteModelChange() {
    query_.expireCompilation();
    dueAt_ = 0;
}

void Task::serve(const Turn& turn) {
    dueAt_ = turn.now + record().pollInterval.value_or(settings().pollInterval());
    waitingFor_.clear();
    const bool ready = !query_.needsCompiling();
    if (const Horizon horizon = ready ? horizonOf(turn) : Horizon();
        ready && horizon.polled && !needsCycle(horizon, turn.now)) {
        query_.skipTo(horizon.limits.frontier.watermark);
    } else {
        try {
            RunRecord before = record();
            if (const auto error = transact([&] { work(turn); })) {
                query_.record() = std::move(before);
                fail(*error, turn.now);
                return;
            }
        } catch (const Superseded&) {
            query_.forget();
            waitingFor_ = "another transaction that changes this query";
            return;
        }
    }
    failures_ = 0;
    if (waitingFor_.empty()) {
        waitingFor_ = caughtUp_ ? obstacle(turn.upstream) : "its backlog";
        dueAt_ = caughtUp_ ? dueAt_ : turn.now;
    }
}

void Task::compile(Watches& watches) {
    query_.compile();
    std::vector<std::shared_ptr<Watches::Entry>> streams;
    for (const mapping::Stream& stream : query_.compiled().streams) {
        streams.push_back(watches.of(record().owner, stream));
    }
    streams_ = std::move(streams);
}

void Task::work(const Turn& turn) {
    const std::string activity = toServer("starql: " + name());
    server([&] { pgstat_report_activity(STATE_RUNNING, activity.c_str()); });
    becomeSessionUser(record().owner);
    if (query_.needsCompiling()) {
        compile(turn.watches);
    }
    for (const auto& entry : streams_) {
        if (entry->polledAt != turn.now) {
            const OwnerScope owner(record().owner, query_.compiled().prepared.searchPath);
            const mapping::Stream& stream = entry->watch.stream();
            entry->watch.poll();
            entry->changedQueries =
                stream.trackChanges ? queriesWithChanges(stream.name) : std::set<std::string>();
            entry->polledAt = turn.now;
            turn.watches.digests().clear();
        }
    }
    const Horizon horizon = horizonOf(turn);
    if (!needsCycle(horizon, turn.now)) {
        query_.skipTo(horizon.limits.frontier.watermark);
    } else if (!query_.compiled().relations.tryLock()) {
        waitingFor_ = tableLock;
    } else if (!record().started) {
        throw Superseded();
    } else {
        caughtUp_ = query_.cycle(horizon.limits, turn.watches.digests()).caughtUp;
        cycledAt_ = turn.now;
        cycledTo_ = horizon.limits.frontier.watermark;
    }
}

std::optional<Instant> Task::finishedBefore() const {
    return std::min(record().watermark, record().checkpoint);
}

Task::Horizon Task::horizonOf(const Turn& turn) const {
    Horizon horizon{.limits = {.frontier = {.watermark = endOfTime, .silentAfter = beginningOfTime},
                               .shortTransaction = true,
                               .heldByOthers = turn.heldByOthers}};
    auto& [watermark, silentAfter] = horizon.limits.frontier;
    for (const auto& entry : streams_) {
        watermark = std::min(watermark, entry->watch.watermark());
        horizon.limits.hasChanges |= entry->changedQueries.contains(name());
        horizon.polled &= entry->polledAt == turn.now;
        horizon.idle &= entry->watch.idle();
        silentAfter =
            horizon.idle ? std::max(silentAfter, entry->watch.sighting().newest) : endOfTime;
    }
    for (const Task* task : turn.upstream) {
        if (task->failures_ == 0) {
            watermark = std::min(watermark, task->finishedBefore().value_or(beginningOfTime));
        }
    }
    return horizon;
}

bool Task::needsCycle(const Horizon& horizon, Duration now) const {
    if (!query_.hasState() || !caughtUp_ || horizon.limits.hasChanges) {
        return true;
    }
    return horizon.limits.frontier.watermark > cycledTo_ &&
           (query_.nextPulse().value_or(endOfTime) < horizon.limits.frontier.watermark ||
            now - cycledAt_ >= (horizon.idle ? idleReadAheadInterval : readAheadInterval));
}

std::string Task::obstacle(std::span<const Task* const> upstream) const {
    const std::optional<Instant> next = query_.nextPulse();
    if (!next) {
        return "nothing: the query has reached its END";
    }
    // A query that stamps its rows into the past holds back its readers' pulses.
    const Instant pulse = std::max(*next, record().watermark.value_or(*next));
    for (const auto& entry : streams_) {
        if (entry->watch.watermark() <= pulse) {
            return entry->watch.obstacleTo(pulse);
        }
    }
    const auto slowest = std::ranges::min_element(upstream, {}, &Task::finishedBefore);
    return slowest == upstream.end()
               ? "the next poll"
               : fmt::format("query \"{}\", which feeds it", (*slowest)->name());
}

void Task::fail(const Diagnostic& error, Duration now) {
    query_.forget();
    query_.expireCompilation();
    if (error.state() == lockNotAvailable) {
        dueAt_ = now + oneSecond;
        waitingFor_ = tableLock;
        return;
    }
    const Duration backoff =
        failures_ < doublingsToMaxBackoff ? firstBackoff << failures_ : maxBackoff;
    ++failures_;
    dueAt_ = now + backoff;
    waitingFor_ =
        fmt::format("another attempt, {} after the last error", algebra::describeDuration(backoff));
    warn(Diagnostic{.code = error.code,
                    .message = fmt::format("live query \"{}\" failed: {}", name(), error.message),
                    .detail = error.detail,
                    .hostState = error.hostState});
    transact([&] { logError(name(), error); });
}

Report Task::report() const {
    return {.name = name(),
            .process = MyProcPid,
            .revision = record().revision,
            .state = failures_ > 0 ? "retrying" : (caughtUp_ ? "running" : "catching_up"),
            .watermark = finishedBefore(),
            .waitingFor = waitingFor_,
            .stateBytes = query_.stateBytes()};
}

}  // namespace starql::pg
