#include "engine/evaluation.hpp"

#include "base/interrupt.hpp"

namespace starql::engine {
namespace {

/// Subject, predicate and object.
constexpr std::size_t tripleWidth = 3;

class EmptyCursor final : public Cursor {
public:
    Instant fetch(Rows& /*rows*/, std::size_t /*limit*/) override { return endOfTime; }
};

}  // namespace

TimeRange Evaluation::schedule(const Period& period) {
    lifetimes_.clear();
    for (std::size_t query = 0; query < queries_.size(); ++query) {
        lifetimes_.push_back(lifetimeOf(query, period));
    }
    if (queries_.back().timing->once) {
        return lifetimes_.back();
    }
    const auto bounded = [](Instant time) { return std::clamp(time, beginningOfTime, endOfTime); };
    return lifetimes_.back()
        .shifted(queries_.back().timing->stampOffset)
        .within({bounded(period.since.value_or(beginningOfTime)),
                 bounded(period.until.value_or(endOfTime)) - 1});
}

/// START and END come first. Where one is missing, the caller's period leaves that side open, and
/// otherwise the data bounds it (decision 4 of the language).
TimeRange Evaluation::lifetimeOf(std::size_t query, const Period& period) {
    const algebra::Timing& timing = *queries_[query].timing;
    if (timing.once) {
        return {0, 0};
    }
    const bool firstFromData = !timing.start && !period.since;
    const bool lastFromData = !timing.end && !period.until;
    TimeRange lifetime = timing.clip({});
    if (!firstFromData && !lastFromData) {
        return lifetime;
    }
    Instant oldest = endOfTime;
    Instant newest = beginningOfTime - 1;
    for (const algebra::Source& source : *queries_[query].sources) {
        std::optional<Instant> first;
        std::optional<Instant> last;
        if (source.query) {
            first = firstFromData ? firstRowOf(*source.query) : std::nullopt;
            last = lastFromData ? lastRowOf(*source.query) : std::nullopt;
        } else if (const auto extent = database_.extent(source)) {
            first = extent->first;
            last = extent->last;
        }
        oldest = first ? std::min(oldest, *first + source.window.lag) : oldest;
        newest = last ? std::max(newest, *last + source.window.lag) : newest;
    }
    lifetime.first = firstFromData ? oldest : lifetime.first;
    lifetime.last = lastFromData ? newest : lifetime.last;
    return oldest == endOfTime && firstFromData ? noTime : lifetime;
}

std::optional<Instant> Evaluation::firstRowOf(std::size_t query) {
    const auto cursor = openQuery(query, {});
    Rows rows(tripleWidth, &workspace_.account("the search for a stream's ends"));
    while (rows.empty() && cursor->fetch(rows, 1) != endOfTime) {
        checkInterrupt();
    }
    return rows.empty() ? std::nullopt : std::optional(rows.tag(0));
}

/// Evaluates ever longer stretches from the end backwards.
std::optional<Instant> Evaluation::lastRowOf(std::size_t query) {
    const algebra::Timing& timing = *queries_[query].timing;
    const TimeRange times = lifetimes_[query].shifted(timing.stampOffset);
    Account& memory = workspace_.account("the search for a stream's ends");
    std::optional<Instant> last;
    Duration length = timing.pulses.step;
    for (Instant end = times.last; !last && end >= times.first; end -= length, length *= 2) {
        drain(*openQuery(query, {end - length + 1, end}), Rows(tripleWidth, &memory),
              workspace_.batchRows(),
              [&](const Rows& rows) { last = rows.empty() ? last : rows.tag(rows.size() - 1); });
    }
    return last;
}

Evaluation::Pulses Evaluation::pulsesOf(std::size_t query, TimeRange times) const {
    const algebra::Timing& timing = *queries_[query].timing;
    const TimeRange wanted = times.shifted(-timing.stampOffset).within(lifetimes_[query]);
    Pulses pulses{.range = {timing.pulses.ceil(wanted.first), timing.pulses.floor(wanted.last)}};
    const Instant previous = pulses.range.first - timing.pulses.step;
    if (timing.emission != algebra::Emission::All && !pulses.range.empty() &&
        previous >= lifetimes_[query].first) {
        pulses.range.first = previous;
        pulses.primed = true;
    }
    return pulses;
}

TimeRange Evaluation::inputRange(std::size_t query, std::size_t source, TimeRange pulses) const {
    const algebra::Window& window = (*queries_[query].sources)[source].window;
    return queries_[query]
        .timing->clip({window.at(pulses.first).first, window.at(pulses.last).last})
        .shifted(-window.lag)
        .within({});
}

std::vector<std::vector<TimeRange>> Evaluation::inputRanges(TimeRange times) const {
    std::vector<TimeRange> outputs(queries_.size(), noTime);
    outputs.back() = times;
    std::vector<std::vector<TimeRange>> inputs(queries_.size());
    for (std::size_t query = queries_.size(); query-- > 0;) {
        const TimeRange pulses = pulsesOf(query, outputs[query]).range;
        for (const algebra::Source& source : *queries_[query].sources) {
            const TimeRange range =
                pulses.empty() ? noTime : inputRange(query, inputs[query].size(), pulses);
            inputs[query].push_back(range);
            if (source.query) {
                outputs[*source.query] = outputs[*source.query].spanning(range);
            }
        }
    }
    return inputs;
}

std::unique_ptr<Cursor> Evaluation::openQuery(std::size_t query, TimeRange times) {
    const Pulses pulses = pulsesOf(query, times);
    return pulses.range.empty() ? std::make_unique<EmptyCursor>() : evaluate(query, pulses);
}

std::unique_ptr<Cursor> Evaluation::openInput(std::size_t query, std::optional<std::size_t> source,
                                              std::optional<std::size_t> read, TimeRange pulses) {
    const TimeRange range = source ? inputRange(query, *source, pulses) : TimeRange();
    if (range.empty()) {
        return std::make_unique<EmptyCursor>();
    }
    if (read) {
        return database_.open(reads_[*read], range);
    }
    const auto upstream = source ? (*queries_[query].sources)[*source].query : std::nullopt;
    if (!upstream) {
        throw Error(ErrorCode::Internal, "a scan has neither a read nor a query");
    }
    return openQuery(*upstream, range);
}

std::size_t Evaluation::widthOf(std::optional<std::size_t> read) const {
    return read ? reads_[*read].columns.size() : tripleWidth;
}

}  // namespace starql::engine
