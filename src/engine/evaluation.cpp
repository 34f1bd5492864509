#include "engine/evaluation.hpp"

#include "algebra/atom_rows.hpp"
#include "base/interrupt.hpp"
#include "engine/solving/answer_streams.hpp"
#include "engine/timeline.hpp"

namespace starql::engine {
namespace {

/// Subject, predicate and object.
constexpr std::size_t tripleWidth = 3;

/// How much longer each stretch is in the search for an earlier pulse. Each may cost a statement.
constexpr Duration searchGrowth = 8;

class EmptyCursor final : public Cursor {
public:
    Instant fetch(Rows& /*rows*/, std::size_t /*limit*/) override { return endOfTime; }
};

Account& elementAccount(Workspace& workspace, const algebra::Source& source) {
    return workspace.account(fmt::format("the elements of \"{}\"", source.name));
}

/// From the first pulse within `range` to the last.
TimeRange pulsesWithin(const algebra::Timing& timing, TimeRange range) {
    const TimeRange times = timing.clip(range);
    return times.empty()
               ? noTime
               : TimeRange{timing.pulses.ceil(times.first), timing.pulses.floor(times.last)};
}

}  // namespace

TimeRange Evaluation::schedule(const Period& period) {
    lifetimes_.clear();
    const std::optional<algebra::Timeline>& timeline = queries_.back().timing->timeline;
    // A timeline does not depend on the period, so neither may the queries that feed it.
    const Period bounds =
        timeline ? Period{.until = timeline->endless ? period.until : std::nullopt} : period;
    for (std::size_t query = 0; query < queries_.size() && !queries_[query].timing->timeline;
         ++query) {
        lifetimes_.push_back(lifetimeOf(query, bounds));
    }
    if (timeline) {
        lifetimes_.resize(queries_.size(), timelineOf(*timeline, horizonOf(bounds)));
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

void Evaluation::scheduleFrom(std::span<const Instant> origins) {
    lifetimes_.clear();
    for (std::size_t query = 0; query < queries_.size(); ++query) {
        const algebra::Timing& timing = *queries_[query].timing;
        const TimeRange rest{origins.empty() ? beginningOfTime : origins[query], endOfTime};
        if (!timing.timeline) {
            lifetimes_.push_back(timing.clip(rest));
        } else {
            lifetimes_.push_back(timing.start || !origins.empty() ? pulsesWithin(timing, rest)
                                                                  : noTime);
        }
    }
}

/// The queries of a program come last in their script, and share one timeline.
TimeRange Evaluation::timelineOf(const algebra::Timeline& timeline, Instant horizon) {
    const algebra::Timing& timing = *queries_.back().timing;
    const bool firstFromData = !timing.start;
    const bool lastFromData = !timing.end && !timeline.endless;
    if (!firstFromData && !lastFromData) {
        return pulsesWithin(timing, {});
    }
    TimeRange data = noTime;
    for (const Outline& query : queries_) {
        for (const algebra::Source& source : *query.sources) {
            if (query.timing->timeline &&
                !(source.query && queries_[*source.query].timing->timeline)) {
                data = data.spanning(extentOf(source, firstFromData, lastFromData, horizon));
            }
        }
    }
    if (data.empty()) {
        return noTime;
    }
    return pulsesWithin(
        timing, {firstFromData ? data.first : beginningOfTime,
                 lastFromData ? timing.pulses.ceil(data.last) + timeline.lookahead : endOfTime});
}

/// START and END come first. Where one is missing, the caller's period leaves that side open, and
/// otherwise the data bounds it (decision 4 of the language). The START of a window that reports
/// only says where it first opens.
TimeRange Evaluation::lifetimeOf(std::size_t query, const Period& period) {
    const algebra::Timing& timing = *queries_[query].timing;
    if (timing.once) {
        return {0, 0};
    }
    const std::vector<algebra::Source>& sources = *queries_[query].sources;
    const bool firstFromData = (!timing.start || algebra::windowsReport(sources)) && !period.since;
    const bool lastFromData = !timing.end && !period.until;
    TimeRange lifetime = timing.clip({});
    if (!firstFromData && !lastFromData) {
        return lifetime;
    }
    TimeRange data = noTime;
    for (const algebra::Source& source : sources) {
        const TimeRange extent = extentOf(source, firstFromData, lastFromData, horizonOf(period));
        data = data.spanning(extent.shifted(source.window.lag));
    }
    if (data.empty()) {
        return noTime;
    }
    TimeRange pulses{endOfTime, beginningOfTime};
    for (const algebra::Source& source : sources) {
        const TimeRange own = algebra::pulsesOver(source.window, data);
        pulses = {std::min(pulses.first, own.first), std::max(pulses.last, own.last)};
    }
    return {firstFromData ? pulses.first : lifetime.first,
            lastFromData ? pulses.last : lifetime.last};
}

/// No row of any query after this time has a say in the results within `period`.
Instant Evaluation::horizonOf(const Period& period) const {
    Instant horizon = std::clamp(period.until.value_or(endOfTime), beginningOfTime, endOfTime);
    for (const auto& [timing, sources, width] : queries_) {
        Duration ahead = 0;
        for (const algebra::Source& source : *sources) {
            ahead = std::max(ahead, -source.window.lag - std::min<Duration>(source.window.to, 0));
        }
        horizon = std::min(endOfTime, horizon + ahead - std::min<Duration>(timing->stampOffset, 0));
    }
    return horizon;
}

/// An end that is not needed may be given as the other, and data that begins after `horizon` as
/// none.
TimeRange Evaluation::extentOf(const algebra::Source& source, bool needsFirst, bool needsLast,
                               Instant horizon) {
    if (!source.query) {
        return database_.extent(source).value_or(noTime);
    }
    const std::optional<Instant> first =
        needsFirst ? firstRowOf(*source.query, horizon) : lastRowOf(*source.query);
    const std::optional<Instant> last =
        first && needsFirst && needsLast ? lastRowOf(*source.query) : first;
    return first && last ? TimeRange{*first, *last} : noTime;
}

std::optional<Instant> Evaluation::firstRowOf(std::size_t query, Instant horizon) {
    const auto cursor = openQuery(query, {beginningOfTime, horizon});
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
    Duration length = queries_[query].spacing();
    for (Instant end = times.last; !last && end >= times.first; end -= length, length *= 2) {
        drain(*openQuery(query, {end - length + 1, end}), Rows(tripleWidth, &memory),
              workspace_.batchRows(),
              [&](const Rows& rows) { last = rows.empty() ? last : rows.tag(rows.size() - 1); });
    }
    return last;
}

TimeRange Evaluation::pulsesOf(std::size_t query, TimeRange times) const {
    const auto& [timing, sources, width] = queries_[query];
    const TimeRange wanted = times.shifted(-timing->stampOffset).within(lifetimes_[query]);
    return {algebra::earliestPulse(*timing, *sources, wanted.first),
            timing->pulses.floor(wanted.last)};
}

/// The last pulse before `time`, or else the beginning of the lifetime. Looks through ever longer
/// stretches. In a live run whose streams have not come that far, it may give an earlier pulse.
Instant Evaluation::pulseBefore(std::size_t query, Instant time) {
    const auto& [timing, sources, width] = queries_[query];
    const Instant beginning = lifetimes_[query].first;
    const bool counts = std::ranges::any_of(
        *sources, [](const algebra::Source& source) { return source.window.count.has_value(); });
    std::optional<Instant> found;
    for (Duration length = counts ? algebra::forever : queries_[query].spacing();
         !found && time > beginning;
         length = std::min(length, algebra::forever / searchGrowth) * searchGrowth) {
        const TimeRange stretch{std::max(time - length, beginning), time - 1};
        for (PulseCursor pulses = openPulses(query, stretch); pulses.find(); pulses.next()) {
            checkInterrupt();
            found = pulses.time();
        }
        time = stretch.first;
    }
    return found.value_or(algebra::earliestPulse(*timing, *sources, beginning));
}

TimeRange Evaluation::inputRange(std::size_t query, std::size_t source, TimeRange pulses) const {
    const algebra::Window& window = (*queries_[query].sources)[source].window;
    const algebra::Timing& timing = *queries_[query].timing;
    const TimeRange times = timing.inputOf(window, pulses);
    if (!timing.timeline) {
        return times;
    }
    const auto [first, last] = lifetimes_[query];
    return times.within(TimeRange{first - timing.pulses.step + 1, last}.shifted(-window.lag));
}

std::vector<std::vector<TimeRange>> Evaluation::inputRanges(TimeRange times) const {
    std::vector<TimeRange> outputs(queries_.size(), noTime);
    outputs.back() = times;
    std::vector<std::vector<TimeRange>> inputs(queries_.size());
    for (std::size_t query = queries_.size(); query-- > 0;) {
        TimeRange pulses = pulsesOf(query, outputs[query]);
        if (!pulses.empty() && queries_[query].timing->emission != algebra::Emission::All) {
            pulses.first -= queries_[query].spacing();
        }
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

std::unique_ptr<Cursor> Evaluation::open(TimeRange times) {
    const auto& [timing, sources, width] = queries_.back();
    std::unique_ptr<Cursor> result = openQuery(queries_.size() - 1, times);
    return timing->timeline && width >= algebra::atom_column::firstArgument
               ? withPointsFilledIn(std::move(result), timing->pulses.step)
               : std::move(result);
}

std::unique_ptr<Cursor> Evaluation::openQuery(std::size_t query, TimeRange times) {
    const TimeRange wanted = pulsesOf(query, times);
    if (wanted.empty()) {
        return std::make_unique<EmptyCursor>();
    }
    const bool compares = queries_[query].timing->emission != algebra::Emission::All;
    return evaluate(
        query,
        {{compares ? pulseBefore(query, wanted.first) : wanted.first, wanted.last}, wanted.first});
}

PulseCursor Evaluation::openPulses(std::size_t query, TimeRange range) {
    const auto& [timing, sources, width] = queries_[query];
    std::vector<std::optional<Elements>> elements(sources->size());
    for (std::size_t index = 0; index < sources->size(); ++index) {
        if (const algebra::Source& source = (*sources)[index]; source.window.watchesElements()) {
            Account& memory = elementAccount(workspace_, source);
            // Whether a window has changed depends on what it held before.
            const TimeRange times = inputRange(query, index, {range.first - 1, range.last});
            elements[index].emplace(openRows(source, source.elements, times),
                                    Rows(widthOf(source, source.elements), &memory),
                                    workspace_.batchRows(), &memory);
        }
    }
    return {*timing, *sources, range, std::move(elements)};
}

std::unique_ptr<Cursor> Evaluation::openInput(std::size_t query, std::optional<std::size_t> source,
                                              std::optional<std::size_t> read,
                                              const PulseCursor& pulses) {
    if (!source) {
        return openRows({}, read, {});
    }
    const algebra::Source& from = (*queries_[query].sources)[*source];
    const TimeRange range = inputRange(query, *source, pulses.range());
    if (const algebra::Timing& timing = *queries_[query].timing; timing.timeline) {
        return movedToPulses(openRows(from, read, range), timing.pulses);
    }
    if (!from.window.numbered()) {
        return openRows(from, read, range);
    }
    Account& memory = elementAccount(workspace_, from);
    const auto open = [this, &from, &memory, read, range](Instant first) {
        auto rows = openRows(from, read, range.within({first, endOfTime}));
        return read ? std::move(rows)
                    : ranked(std::move(rows), Rows(tripleWidth, &memory), workspace_.terms(),
                             &memory);
    };
    return numbered(open, Rows(widthOf(query, source, read), &memory), pulses.elementsOf(*source));
}

/// A declared stream without a read has no rows.
std::unique_ptr<Cursor> Evaluation::openRows(const algebra::Source& source,
                                             std::optional<std::size_t> read, TimeRange range) {
    if (!range.empty() && read) {
        return database_.open(reads_[*read], range);
    }
    if (!range.empty() && source.query) {
        std::unique_ptr<Cursor> rows = openQuery(*source.query, range);
        return source.solved ? solved(std::move(rows), queries_[*source.query].width,
                                      *source.solved, workspace_)
                             : std::move(rows);
    }
    return std::make_unique<EmptyCursor>();
}

std::size_t Evaluation::widthOf(std::size_t query, std::optional<std::size_t> source,
                                std::optional<std::size_t> read) const {
    if (!source) {
        return widthOf({}, read);
    }
    const algebra::Source& from = (*queries_[query].sources)[*source];
    return widthOf(from, read) + (!read && from.window.numbered() ? 1 : 0);
}

std::size_t Evaluation::widthOf(const algebra::Source& source,
                                std::optional<std::size_t> read) const {
    if (read) {
        return reads_[*read].columns.size();
    }
    const std::size_t width = source.query ? queries_[*source.query].width : tripleWidth;
    return source.solved ? solvedWidth(width) : width;
}

}  // namespace starql::engine
