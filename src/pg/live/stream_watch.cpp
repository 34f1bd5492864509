#include "pg/live/stream_watch.hpp"

#include <algorithm>

#include "algebra/print_timing.hpp"
#include "pg/convert.hpp"
#include "pg/live/clock.hpp"
#include "pg/model/streams.hpp"
#include "pg/spi.hpp"
#include "sql/print.hpp"
#include "sql/time_column.hpp"

namespace starql::pg {
namespace {

constexpr std::size_t maxCandidates = 32;

}  // namespace

StreamWatch::StreamWatch(mapping::Stream stream, std::optional<Sighting> former)
    : stream_(std::move(stream)),
      sighting_(std::move(former).value_or(Sighting{.seenAt = streamClock()})) {}

void StreamWatch::describe() {
    const sql::TimedRows rows{.rows = {.from = {sql::quoteRelation(stream_.relation)}},
                              .time = {sql::quoteIdentifier(stream_.timeColumn),
                                       timeTypeOf(stream_), stream_.timeZone, stream_.timeUnit}};
    newestSql_ = fmt::format("SELECT (extract(epoch FROM {}) * 1000000)::bigint",
                             sql::newestBetween(rows, "$1::timestamptz", "$2::timestamptz"));
    relations_.emplace(std::span(&newestSql_, 1));
}

void StreamWatch::poll() {
    if (!relations_ || relations_->changed()) {
        describe();
    }
    locked_ = !relations_->tryLock();
    if (locked_) {
        return;
    }
    std::vector<Candidate>& candidates = sighting_.candidates;
    const Instant clock = streamClock();
    const bool timedOut = clock - sighting_.seenAt >= stream_.idleTimeout;
    const std::vector<Writer> open =
        candidates.empty() && !timedOut ? std::vector<Writer>() : relations_->writers();
    if (seesNewRow(clock)) {
        // The stream only seemed idle while a long transaction filled it.
        std::erase_if(candidates, [](const Candidate& each) { return each.fromClock; });
    }
    for (Candidate& candidate : candidates) {
        std::erase_if(candidate.writers,
                      [&](const Writer& writer) { return std::ranges::count(open, writer) == 0; });
        if (candidate.writers.empty()) {
            sighting_.watermark = std::max(sighting_.watermark, candidate.time);
        }
    }
    idle_ = clock - sighting_.seenAt >= stream_.idleTimeout;
    propose((idle_ ? clock : sighting_.newest) - stream_.lateness, open);
    std::erase_if(candidates,
                  [&](const Candidate& each) { return each.time <= sighting_.watermark; });
}

/// Rows from the future wait for the clock.
bool StreamWatch::seesNewRow(Instant clock) {
    const Spi spi;
    const std::optional<Instant> newest =
        spi.repeat(newestSql_, {timestampField(sighting_.newest + 1), timestampField(clock)})
            .at(0)
            .optionalInteger(0);
    if (newest) {
        sighting_.newest = *newest;
        sighting_.seenAt = clock;
    }
    return newest.has_value();
}

/// The writers are those from just after the time was found. `open` was taken after the clock and
/// before the search for new rows, so that search has seen all that precedes an idle watermark.
void StreamWatch::propose(Instant time, const std::vector<Writer>& open) {
    std::vector<Candidate>& candidates = sighting_.candidates;
    if (time <= sighting_.watermark || (!candidates.empty() && time <= candidates.back().time)) {
        return;
    }
    Candidate candidate{time, idle_, idle_ ? open : relations_->writers()};
    if (candidate.writers.empty()) {
        sighting_.watermark = time;
    } else if (candidates.size() == maxCandidates ||
               (!candidates.empty() && candidates.back().fromClock == idle_ &&
                candidates.back().writers == candidate.writers)) {
        candidates.back() = std::move(candidate);
    } else {
        candidates.push_back(std::move(candidate));
    }
}

std::string StreamWatch::obstacleTo(Instant pulse) const {
    if (locked_) {
        return fmt::format("a lock on the table of stream \"{}\"", stream_.name);
    }
    const auto passing = std::ranges::find_if(
        sighting_.candidates, [&](const Candidate& each) { return each.time > pulse; });
    if (passing != sighting_.candidates.end()) {
        const int process = passing->writers.front().process;
        return fmt::format("{} that writes to stream \"{}\"",
                           process == 0
                               ? "a prepared transaction"
                               : fmt::format("the open transaction of process {}", process),
                           stream_.name);
    }
    const std::string due = instantText(pulse + stream_.lateness);
    if (idle_) {
        return fmt::format("the clock to pass {}; stream \"{}\" is idle", due, stream_.name);
    }
    return fmt::format("a row of stream \"{}\" later than {}, or its idle timeout of {}",
                       stream_.name, due, algebra::describeDuration(stream_.idleTimeout));
}

}  // namespace starql::pg
