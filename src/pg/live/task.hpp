// A live query as a worker serves it: when it is due, what it waits for, and how it backs off.
#pragma once

#include <map>
#include <set>
#include <span>

#include "pg/live/board.hpp"
#include "pg/live/live_query.hpp"
#include "pg/live/stream_watch.hpp"

namespace starql::pg {

/// What the queries of one owner share, so that a round polls a stream once.
class Watches {
public:
    struct Entry {
        StreamWatch watch;
        std::set<std::string> changedQueries;
        std::optional<Duration> polledAt;  ///< The start of that round.
    };

    /// It lives as long as a query holds it. A stream that was redefined gets a new one.
    std::shared_ptr<Entry> of(const std::string& owner, const mapping::Stream& stream);

    Digests& digests() { return digests_; }

private:
    std::map<std::pair<std::string, std::string>, std::weak_ptr<Entry>> entries_;
    Digests digests_;
};

class Task {
public:
    explicit Task(RunRecord record) : query_(std::move(record)) {}

    [[nodiscard]] const RunRecord& record() const { return query_.record(); }
    [[nodiscard]] const std::string& name() const { return record().name; }
    [[nodiscard]] std::size_t stateBytes() const { return query_.stateBytes(); }
    [[nodiscard]] Duration dueAt() const { return dueAt_; }

    /// It keeps its state unless someone else has written the record, and its watermarks anyway.
    void adopt(RunRecord stored);

    /// The query is compiled again at once, even if it is backing off.
    void noteModelChange();

    /// What the worker knows when it is a task's turn.
    struct Turn {
        Watches& watches;
        std::vector<const Task*> upstream;
        Duration now;  ///< The start of the round.
        std::size_t heldByOthers;
    };

    /// Runs a cycle if there is need of one. It does not pass the queries that feed it.
    void serve(const Turn& turn);

    [[nodiscard]] Report report() const;

private:
    /// What the streams and the upstream queries allow.
    struct Horizon {
        LiveQuery::Limits limits;
        bool polled = true;
        bool idle = true;
    };

    /// The results before it are written.
    [[nodiscard]] std::optional<Instant> finishedBefore() const;
    [[nodiscard]] Horizon horizonOf(const Turn& turn) const;
    [[nodiscard]] bool needsCycle(const Horizon& horizon, Duration now) const;
    void compile(Watches& watches);
    void work(const Turn& turn);
    [[nodiscard]] std::string obstacle(std::span<const Task* const> upstream) const;
    void fail(const Diagnostic& error, Duration now);

    LiveQuery query_;
    std::vector<std::shared_ptr<Watches::Entry>> streams_;
    Duration dueAt_ = 0;
    Duration cycledAt_ = 0;
    Instant cycledTo_ = beginningOfTime;
    bool caughtUp_ = false;
    int failures_ = 0;
    std::string waitingFor_;
};

}  // namespace starql::pg
