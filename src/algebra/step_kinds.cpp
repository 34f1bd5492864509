#include "algebra/step_kinds.hpp"

#include "base/overloaded.hpp"

namespace starql::algebra {
namespace {

template <typename... Kinds>
bool isOneOf(const StepKind& step) {
    return (std::holds_alternative<Kinds>(step) || ...);
}

}  // namespace

bool followsTime(const StepKind& step) {
    const auto* scan = std::get_if<ScanStep>(&step);
    return scan != nullptr ? scan->source.has_value() : isOneOf<PulseStep>(step);
}

std::optional<std::size_t> expiresWith(const StepKind& step, std::span<const Source> sources) {
    using Found = std::optional<std::size_t>;
    const auto unlessEndless = [&](std::size_t source) {
        const Window& window = sources[source].window;
        return window.from >= forever && !window.numbered() ? Found() : source;
    };
    return match(
        step, [&](const WindowStep& window) { return unlessEndless(window.source); },
        [&](const PresenceStep& presence) { return unlessEndless(presence.source); },
        [&](const TallyStep& tally) { return unlessEndless(tally.source); },
        [](const auto&) { return Found(); });
}

const Step& originOfAnswer(const QueryPlan& query) {
    const Step* step = &query.steps.back();
    while (isOneOf<FilterStep, ExtendStep>(step->kind)) {
        step = &query.steps[step->inputs.front()];
    }
    return *step;
}

bool mayRetract(const StepKind& step, std::span<const Source> sources) {
    if (const auto* join = std::get_if<JoinStep>(&step)) {
        return join->mode == JoinMode::Symmetric && join->type != JoinType::Inner;
    }
    return expiresWith(step, sources) ||
           isOneOf<TallyStep, RankStep, GroupStep, ThresholdStep, SliceStep, PulseStep, LoopStep,
                   FixpointStep>(step);
}

}  // namespace starql::algebra
