#include "engine/clock_dependence.hpp"

#include <algorithm>

namespace starql::engine {
namespace {

bool isPulse(const algebra::Step& step) {
    return std::holds_alternative<algebra::PulseStep>(step.kind);
}

const algebra::JoinStep* joinOfChanges(const algebra::Step& step) {
    const auto* join = std::get_if<algebra::JoinStep>(&step.kind);
    return join != nullptr && join->mode == algebra::JoinMode::Symmetric ? join : nullptr;
}

}  // namespace

ClockDependence::ClockDependence(std::span<const algebra::Step> steps) : steps_(steps) {
    if (std::ranges::none_of(steps, isPulse)) {
        return;
    }
    states_.resize(steps.size());
    for (const algebra::Step& step : steps) {
        if (joinOfChanges(step) != nullptr) {
            states_[step.inputs.front()].counted = states_[step.inputs.back()].counted = true;
        }
    }
}

void ClockDependence::note(std::size_t step, const Rows& output) {
    if (states_.empty() || !states_[step].counted) {
        return;
    }
    for (std::size_t row = 0; row < output.size(); ++row) {
        states_[step].size += output.tag(row);
    }
}

bool ClockDependence::holds() {
    for (std::size_t step = 0; step < states_.size(); ++step) {
        states_[step].clocked = isClocked(steps_[step]);
    }
    return !states_.empty() && states_.back().clocked;
}

bool ClockDependence::isClocked(const algebra::Step& step) const {
    if (const algebra::JoinStep* join = joinOfChanges(step);
        join != nullptr &&
        (staysEmpty(step.inputs.front()) ||
         (join->type == algebra::JoinType::Inner && staysEmpty(step.inputs.back())))) {
        return false;
    }
    return isPulse(step) || std::ranges::any_of(step.inputs, [&](std::size_t input) {
               return states_[input].clocked;
           });
}

bool ClockDependence::staysEmpty(std::size_t step) const {
    return !states_[step].clocked && states_[step].size == 0;
}

}  // namespace starql::engine
