#include "engine/live.hpp"

namespace starql::engine {

LiveRun::LiveRun(const algebra::Plan& plan, Workspace& workspace, const Start& start)
    : timing_(plan.queries.back().timing),
      tail_(start.countedUntil, &workspace.account("the newest rows")),
      evaluation_(plan, tail_, workspace),
      rest_(start.times),
      complete_(start.times.first - 1),
      rows_(plan.queries.back().width, &workspace.account("the result")) {
    evaluation_.scheduleFrom(start.origins);
}

bool LiveRun::advance(Database& database, Frontier frontier,
                      const std::function<void(const Rows&)>& take,
                      const std::function<bool()>& goOn) {
    tail_.attach(database, frontier);
    evaluation_.pauseAt(frontier.watermark);
    if (!cursor_) {
        cursor_ = evaluation_.open(rest_);
    }
    const auto flush = [&] {
        if (!rows_.empty()) {
            take(rows_);
            rows_.clear();
        }
    };
    bool paused = false;
    bool midway = false;  // Some rows of an instant have been given, and more may follow.
    for (std::optional<Instant> before; !paused && (!before || midway || goOn());
         before = complete_) {
        const std::size_t held = rows_.size();
        complete_ = cursor_->fetch(rows_, 1);
        midway = rows_.size() > held && rows_.tag(rows_.size() - 1) > complete_;
        paused = (complete_ == before && !midway) || complete_ == endOfTime;
        if (rows_.size() >= evaluation_.workspace().batchRows()) {
            flush();
        }
    }
    flush();
    tail_.detach();
    return paused;
}

/// Silence may have been skipped beyond the watermark, but a change of static data could end it.
Instant LiveRun::checkpointAt(Instant watermark) const {
    const Instant undecided = timing_.timeline ? timing_.pulses.ceil(watermark) : watermark;
    return std::max(rest_.first,
                    std::min({complete_ + 1, undecided + timing_.stampOffset, rest_.last + 1}));
}

TimeRange resultsAffected(const algebra::Plan& plan, std::string_view stream, TimeRange changed) {
    std::vector<TimeRange> results;
    for (const algebra::QueryPlan& query : plan.queries) {
        TimeRange pulses = noTime;
        for (const algebra::Source& source : query.sources) {
            const TimeRange facts =
                source.query ? results[*source.query] : (source.name == stream ? changed : noTime);
            if (!facts.empty()) {
                const TimeRange lagged = facts.shifted(source.window.lag);
                // The first pulse without the facts is compared with the last that had them. If
                // the data says when it comes, that may be any time later.
                const bool openEnded = source.window.watchesElements() &&
                                       query.timing.emission != algebra::Emission::All;
                pulses = pulses.spanning(
                    {source.window.reaches(lagged.first),
                     openEnded ? endOfTime
                               : query.timing.pulses.ceil(source.window.passes(lagged.last))});
            }
        }
        results.push_back(pulses.shifted(query.timing.stampOffset).within({}));
    }
    return results.back();
}

Instant watermarkFor(const algebra::Plan& plan, Instant until) {
    if (const algebra::Timing& timing = plan.queries.back().timing; timing.timeline) {
        until = timing.pulses.ceil(until - 1) + 1;
    }
    for (const algebra::QueryPlan& query : plan.queries) {
        const Duration delay = query.timing.timeline ? 0 : -query.timing.stampOffset;
        until = std::min(endOfTime, until + std::max<Duration>(0, delay));
    }
    return until;
}

}  // namespace starql::engine
