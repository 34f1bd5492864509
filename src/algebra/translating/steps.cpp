#include "algebra/translating/steps.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "algebra/print_plan.hpp"
#include "algebra/step_kinds.hpp"
#include "algebra/translating/chains.hpp"
#include "algebra/translating/expressions.hpp"
#include "algebra/translating/groups.hpp"
#include "algebra/translating/joins.hpp"
#include "algebra/translating/scans.hpp"
#include "algebra/translating/spans.hpp"
#include "algebra/translating/terms.hpp"
#include "algebra/translating/times.hpp"
#include "algebra/translating/windows.hpp"
#include "algebra/variables.hpp"
#include "base/indexes.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::translating {
namespace {

/// The step before, if this one aggregates a window whose facts it can take instead.
const Step* slidingInputOf(const QueryPlan& query, const Step& step) {
    const auto* group = std::get_if<GroupStep>(&step.kind);
    if (group == nullptr || !slides(*group)) {
        return nullptr;
    }
    const Step& input = query.steps[step.inputs.front()];
    return std::holds_alternative<WindowStep>(input.kind) ? &input : nullptr;
}

/// For each step: whether its rows are read.
std::vector<bool> neededSteps(const QueryPlan& query) {
    std::vector<bool> needed(query.steps.size());
    needed.back() = true;
    for (std::size_t index = needed.size(); index-- > 0;) {
        const Step* window = slidingInputOf(query, query.steps[index]);
        for (const std::size_t input : (window != nullptr ? *window : query.steps[index]).inputs) {
            needed[input] = needed[input] || needed[index];
        }
    }
    return needed;
}

/// Whether the answer is sure to have no row twice at one pulse, as it stands.
bool isDistinct(const QueryPlan& query) {
    const Step& step = originOfAnswer(query);
    const auto* group = std::get_if<GroupStep>(&step.kind);
    const bool isSet = std::holds_alternative<PresenceStep>(step.kind) ||
                       std::holds_alternative<DistinctStep>(step.kind);
    return (group != nullptr || isSet) &&
           std::ranges::all_of(
               indexesBelow(isSet ? step.columns.size() : group->keys.size()),
               [&](std::size_t column) { return std::ranges::count(query.answer, column) > 0; });
}

class Steps {
public:
    Steps(Draft& draft, const Plan& plan, const QueryPlan& query, const Bounds& bounds,
          std::span<const Relation> results)
        : draft_(draft),
          target_(draft.target()),
          query_(query),
          bounds_(bounds),
          pulses_(draft, query, bounds, results),
          scans_(draft, plan, query, bounds, results) {}

    Relation emitted() && {
        const std::vector<bool> needed = neededSteps(query_);
        for (const Step& step : query_.steps) {
            checkInterrupt();
            step_ = &step;
            relations_.push_back(
                needed[relations_.size()]
                    ? std::visit([&](const auto& kind) { return translated(kind); }, step.kind)
                    : Relation());
        }
        Relation answer =
            relations_.back().hasSpans ? relations_.back() : settled(relations_.size() - 1);
        answer.columns = pick(answer.columns, query_.answer);
        if (answer.hasSpans) {
            answer = atEachPulse(draft_, pulses_, answer);
        } else {
            answer = pulses_.spread(isDistinct(query_) ? answer : distinct(answer));
        }
        return query_.timing.emission == Emission::All ? stamped(answer, answer.pulse())
                                                       : changesOf(answer);
    }

private:
    [[nodiscard]] const Relation& rawInput(std::size_t place) const {
        return relations_[step_->inputs[place]];
    }

    [[nodiscard]] bool areColumns(const Row& values) const {
        return std::ranges::all_of(partsOf(values), [&](const std::string& part) {
            return draft_.stemOf(part) != nullptr;
        });
    }

    /// The rows of a step without spans, and with a column for each part. Spans lose their repeated
    /// rows on the way, but only those of a set are ever counted.
    const Relation& settled(std::size_t step) {
        const Relation& rows = relations_[step];
        if (!rows.hasSpans && areColumns(rows.columns)) {
            return rows;
        }
        const auto [entry, fresh] = settled_.try_emplace(step);
        if (fresh) {
            entry->second = rows.hasSpans
                                ? atEachPulse(draft_, pulses_, rows)
                                : Select(draft_, rows).give("extend", rows.times, rows.columns);
        }
        return entry->second;
    }

    const Relation& input(std::size_t place = 0) { return settled(step_->inputs[place]); }

    Relation inputWith(const Columns& columns, std::size_t place = 0) {
        return {input(place).name, input(place).times, pick(input(place).columns, columns)};
    }

    [[nodiscard]] const Window& windowOf(std::size_t source) const {
        return query_.sources[source].window;
    }

    Relation distinct(const Relation& rows) {
        return Select(draft_, rows).distinct().give("distinct", rows.times, rows.columns);
    }

    /// The distinct states in the one column, each with its place among those of `partition`.
    Relation numbered(const Relation& states, const Row& partition) {
        const Relation rows = distinct(states);
        Select select(draft_, rows);
        const Value& state = rows.columns.front();
        // A state that is never bound has no part to sort by.
        const std::string order = state.parts.empty() ? "1" : state.onlyPart();
        const Value place = boundTo(
            Family::Integer,
            converted(target_, plain(Family::Integer), "row_number()" + over(partition, order)));
        return select.give("positions", rows.times, {state, select.add(place, "position")});
    }

    Relation translated(const ScanStep& scan) { return scans_.scanned(scan, step_->columns); }

    Relation translated(const ValuesStep& values) {
        std::vector<Row> rows;
        for (const std::vector<rdf::Term>& terms : values.rows) {
            checkInterrupt();
            std::ranges::transform(terms, std::back_inserter(rows.emplace_back()),
                                   std::bind_front(constantOf, std::cref(target_)));
        }
        return draft_.table(rows, step_->columns.size());
    }

    Relation translated(const PulseStep& /*pulse*/) {
        const Relation& all = pulses_.all();
        return {all.name, all.times, {boundTo(Family::DateTime, all.pulse())}};
    }

    Relation translated(const FilterStep& filter) {
        return Select(draft_, input())
            .where(holds(target_, filter.condition, input().columns))
            .give("filter", input().times, input().columns);
    }

    /// It leaves its value an expression, so that many such steps make one query.
    Relation translated(const ExtendStep& extend) {
        const Relation& raw = rawInput(0);
        const bool ready =
            !raw.hasSpans && std::ranges::all_of(variablesOf(extend.value), [&](Variable each) {
                return areColumns({raw.columns[static_cast<std::size_t>(each)]});
            });
        Relation rows = ready ? raw : input();
        rows.columns.push_back(evaluated(target_, extend.value, rows.columns));
        return rows;
    }

    Relation translated(const UnionStep& step) {
        std::vector<Relation> inputs;
        inputs.reserve(step.columns.size());
        for (const Columns& columns : step.columns) {
            inputs.push_back(inputWith(columns, inputs.size()));
        }
        if (!std::ranges::all_of(inputs, &Relation::isStatic)) {
            std::ranges::transform(inputs, inputs.begin(),
                                   std::bind_front(&Pulses::spread, &pulses_));
        }
        return draft_.unite("union", inputs);
    }

    Relation translated(const JoinStep& join) {
        std::optional<Relation> spans = subtracted(draft_, pulses_, join, rawInput(0), rawInput(1));
        if (spans) {
            return std::move(*spans);
        }
        const Relation& left = input(0);
        return joined(draft_, pulses_, join, left, input(1));
    }

    Relation translated(const ThresholdStep& threshold) {
        Relation rows = translated(asJoin(threshold));
        rows.columns.resize(threshold.rows.kept.size());
        return rows;
    }

    Relation translated(const WindowStep& window) {
        const Relation facts = factsOf(draft_, window, input());
        return copied(draft_, pulses_, spansOf(draft_, pulses_, windowOf(window.source), facts),
                      "window");
    }

    Relation translated(const PresenceStep& step) {
        return presence(draft_, pulses_, windowOf(step.source), inputWith(step.columns));
    }

    Relation translated(const DistinctStep& step) { return distinct(inputWith(step.columns)); }

    Relation translated(const RankStep& rank) {
        return numbered(inputWith({rank.column}), input().times);
    }

    Relation translated(const OrdinalStep& /*ordinal*/) {
        return numbered({input().name, input().times, {input().times.front()}}, {});
    }

    Relation translated(const GroupStep& group) {
        const Step* before = slidingInputOf(query_, *step_);
        if (before == nullptr) {
            return grouped(draft_, pulses_, group, input());
        }
        const auto& window = std::get<WindowStep>(before->kind);
        return slidingGroups(draft_, pulses_, group, windowOf(window.source),
                             factsOf(draft_, window, settled(before->inputs.front())));
    }

    Relation translated(const ChainStep& chain) {
        std::vector<Relation> tracks;
        tracks.reserve(chain.tracks.size());
        for (const std::size_t track : step_->inputs) {
            tracks.push_back(settled(track));
        }
        return chained(draft_, chain, windowOf(chain.source), tracks);
    }

    template <typename Other>
    Relation translated(const Other& /*step*/) {
        throw Error(ErrorCode::Internal, "STARQL has no step {}", nameOf(*step_));
    }

    /// A row appears at a pulse if it lacks the one before, and vanishes after one that has no
    /// successor.
    Relation changesOf(const Relation& answer) {
        const bool appeared = query_.timing.emission == Emission::Appeared;
        const std::string beside =
            shifted(answer.pulse(), appeared ? -pulses_.step() : pulses_.step());
        Select neighbours(draft_, answer);
        const std::string neighbour =
            neighbours.add(fmt::format("{}({})", appeared ? "lag" : "lead", answer.pulse()) +
                               over(answer.columns, answer.pulse()),
                           "neighbour");
        const std::string pulse = appeared ? answer.pulse() : beside;
        return stamped(neighbours.give("neighbours", answer.times, answer.columns), pulse,
                       allOf({infix(neighbour, "IS DISTINCT FROM", beside),
                              infix(pulse, ">=", fmt::to_string(bounds_.firstEmitted)),
                              infix(pulse, "<=", pulses_.last())}));
    }

    Relation stamped(const Relation& rows, const std::string& pulse,
                     const std::string& condition = std::string(always)) {
        Select select(draft_, rows);
        const Value time = select.add(timeAt(shifted(pulse, query_.timing.stampOffset)), "time");
        return select.where(condition).give("result", {time, time}, rows.columns);
    }

    Draft& draft_;
    const Target& target_;
    const QueryPlan& query_;
    const Bounds& bounds_;
    Pulses pulses_;
    Scans scans_;
    std::vector<Relation> relations_;  ///< By step.
    std::map<std::size_t, Relation> settled_;
    const Step* step_ = nullptr;  ///< The one at hand.
};

}  // namespace

Relation emitted(Draft& draft, const Plan& plan, const QueryPlan& query, const Bounds& bounds,
                 std::span<const Relation> results) {
    return Steps(draft, plan, query, bounds, results).emitted();
}

}  // namespace starql::algebra::translating
