#include "algebra/translating/pulses.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "algebra/translating/times.hpp"

namespace starql::algebra::translating {
namespace {

Bounds boundsFor(const Timing& timing, TimeRange output) {
    const TimeRange wanted = timing.clip(output.shifted(-timing.stampOffset));
    const Instant first = timing.pulses.ceil(wanted.first);
    // ISTREAM and DSTREAM compare their first pulse with the one before.
    const Duration back = timing.emission == Emission::All ? 0 : timing.pulses.step;
    return {.evaluated = timing.clip({first - back, wanted.last}), .firstEmitted = first};
}

/// One row: the oldest and the newest time of any source, lag included. Both are null if there is
/// none.
Relation extentOf(Draft& draft, const QueryPlan& query, std::span<const Relation> results) {
    const auto time = [](const std::string& sql) { return perhaps(Family::State, sql); };
    std::vector<Relation> ends;
    for (const Source& source : query.sources) {
        const auto add = [&](const std::string& from, const std::string& oldest,
                             const std::string& newest) {
            ends.push_back({.name = from,
                            .columns = {time(shifted(oldest, source.window.lag)),
                                        time(shifted(newest, source.window.lag))}});
        };
        if (source.query) {
            const Relation& rows = results[*source.query];
            add(rows.name, rows.oldest(), rows.newest());
        } else if (!source.facts.empty()) {
            const std::vector names{draft.newColumn("oldest"), draft.newColumn("newest")};
            add(draft.define("extent", draft.target().extent(source.facts), names), names[0],
                names[1]);
        }
    }
    if (ends.empty()) {
        const Value none = time(converted(draft.target(), plain(Family::State), "NULL"));
        return draft.table({{none, none}}, 2);
    }
    const Relation all = draft.unite("extent", ends);
    return Select(draft, all)
        .give("extent", {},
              {time(fmt::format("min({})", all.columns[0].onlyPart())),
               time(fmt::format("max({})", all.columns[1].onlyPart()))});
}

}  // namespace

std::vector<Bounds> boundsOf(const Plan& plan, std::optional<Instant> since,
                             std::optional<Instant> until) {
    std::vector<TimeRange> outputs(plan.queries.size(), noTime);
    outputs.back() = {since.value_or(beginningOfTime), until.value_or(endOfTime) - 1};
    std::vector<Bounds> all(plan.queries.size());
    for (std::size_t index = all.size(); index-- > 0;) {
        const Timing& timing = plan.queries[index].timing;
        Bounds& bounds = all[index] = boundsFor(timing, outputs[index]);
        bounds.firstFromData = !timing.start && !since;
        bounds.lastFromData = !timing.end && !until;
        for (const Source& source : plan.queries[index].sources) {
            if (source.query) {
                // A row that no window has reached yet may still be where the pulses begin.
                const TimeRange needed{timing.inputOf(source.window, bounds.evaluated).first,
                                       bounds.evaluated.last - source.window.lag};
                outputs[*source.query] = outputs[*source.query].spanning(needed.within({}));
            }
        }
    }
    return all;
}

Pulses::Pulses(Draft& draft, const QueryPlan& query, const Bounds& bounds,
               std::span<const Relation> results)
    : draft_(&draft), grid_(query.timing.pulses) {
    const auto constant = [&](Instant time) {
        return converted(draft.target(), plain(Family::State), fmt::to_string(time));
    };
    first_ = constant(grid_.ceil(bounds.evaluated.first));
    last_ = constant(grid_.floor(bounds.evaluated.last));
    if (!bounds.firstFromData && !bounds.lastFromData) {
        return;
    }
    const Relation extent = extentOf(draft, query, results);
    // Without data, the first pulse comes after the last.
    const std::string oldest = firstKnown({extent.columns[0].onlyPart(), constant(endOfTime)});
    const std::string newest =
        firstKnown({extent.columns[1].onlyPart(), constant(beginningOfTime - 1)});
    Select ends(draft, extent);
    const std::string first = ends.add(later(first_, ceilOn(grid_, oldest)), "first");
    const std::string last = ends.add(earlier(last_, floorOn(grid_, newest)), "last");
    const std::string lifetime = ends.give("lifetime", {}, {}).name;
    if (bounds.firstFromData) {
        first_ = sql::scalar({.columns = {first}, .from = {lifetime}});
    }
    if (bounds.lastFromData) {
        last_ = sql::scalar({.columns = {last}, .from = {lifetime}});
    }
}

bool Pulses::keepsStep(const Window& window) const {
    return grid_.step % window.slide.step == 0 && window.slide.floor(grid_.origin) == grid_.origin;
}

std::string Pulses::entering(const Window& window, const std::string& time) const {
    return later(keepsStep(window) ? ceilOn(grid_, time, window.to)
                                   : ceilOn(grid_, ceilOn(window.slide, time, window.to)),
                 first_);
}

std::string Pulses::leaving(const Window& window, const std::string& time) const {
    return earlier(keepsStep(window)
                       ? floorOn(grid_, time, window.from)
                       : floorOn(grid_, ceilOn(window.slide, time, window.from + 1), -1),
                   last_);
}

std::string Pulses::endOf(const Window& window, const std::string& pulse) const {
    return shifted(keepsStep(window) ? pulse : floorOn(window.slide, pulse), -window.to);
}

Value Pulses::between(const std::string& first, const std::string& last) const {
    return timeAt(draft_->target().series(first, last, step()));
}

const Relation& Pulses::all() {
    if (!all_) {
        Select ends(*draft_, std::vector<std::string>());
        const std::string first = ends.add(first_, "first");
        const std::string last = ends.add(last_, "last");
        Select pulses(*draft_, ends.give("ends", {}, {}));
        all_ = pulses.give("pulses", {pulses.add(between(first, last), "pulse")}, {});
    }
    return *all_;
}

Relation Pulses::spread(const Relation& rows) {
    return rows.isStatic()
               ? Select(*draft_, {all().name, rows.name}).give("spread", all().times, rows.columns)
               : rows;
}

}  // namespace starql::algebra::translating
