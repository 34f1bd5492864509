// A live query as a worker serves it: when it is due, what it waits for, and how it backs off.
#pragma once

#include <map>
#include <set>
#include <span>

#include "pg/live/board.hpp"
#include "pg/live/live_query.hpp"
#include "pg/live/stream_watch.hpp"

namespace starql::pg {

/// The watches of a worker. Queries of one owner share them, so a round polls a stream once.
class Watches {
public:
    struct Entry {
        StreamWatch watch;
        std::set<std::string> changedQueries;
        bool polled = false;
    };

    /// Makes a new one if the stream was redefined.
    Entry& of(const std::string& owner, const mapping::Stream& stream);
    void beginRound();

    template <typename Predicate>
    void keepOnly(Predicate isUsed) {
        std::erase_if(entries_, [&](const auto& entry) {
            return !isUsed(entry.first.first, entry.first.second);
        });
    }

private:
    std::map<std::pair<std::string, std::string>, Entry> entries_;
};

class Task {
public:
    explicit Task(RunRecord record) : query_(std::move(record)) {}

    [[nodiscard]] const RunRecord& record() const { return query_.record(); }
    [[nodiscard]] Duration dueAt() const { return dueAt_; }

    /// The query is compiled again at once, even if it is backing off.
    void noteModelChange();

    /// Runs a cycle if there is need of one. It does not pass the queries that feed it.
    void serve(Watches& watches, std::span<const Task* const> upstream, Duration now);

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
    Horizon horizonOf(Watches& watches, std::span<const Task* const> upstream) const;
    [[nodiscard]] bool needsCycle(const Horizon& horizon, Duration now) const;
    void work(Watches& watches, std::span<const Task* const> upstream, Duration now);
    [[nodiscard]] std::string obstacle(Watches& watches,
                                       std::span<const Task* const> upstream) const;
    void fail(const Diagnostic& error, Duration now);

    LiveQuery query_;
    Duration dueAt_ = 0;
    Duration cycledAt_ = 0;
    Instant cycledTo_ = beginningOfTime;
    bool caughtUp_ = false;
    int failures_ = 0;
    std::string waitingFor_;
};

}  // namespace starql::pg
