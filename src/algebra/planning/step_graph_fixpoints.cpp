// The fixpoints of a `StepGraph`.
//
// A step *derives* if its rows are reasons for those of the fixpoint. One that depends on the loop
// only through a seed does not: the seed merely says for which bindings to compute a relation that
// is the same whatever the fixpoint holds.
#include <map>

#include "algebra/planning/step_graph.hpp"
#include "algebra/step_kinds.hpp"
#include "base/overloaded.hpp"

namespace starql::algebra {
namespace {

bool isLoop(const StepKind& step) {
    return std::holds_alternative<LoopStep>(step);
}

/// Whether the step retracts all that follows from a row which a deriving input retracts.
/// `lastDerives` says whether its last input is one.
bool passesLossOn(const StepKind& step, bool lastDerives) {
    return match(
        step, [&](const JoinStep& join) { return join.type == JoinType::Inner || !lastDerives; },
        [&](const ThresholdStep&) { return !lastDerives; }, [](const GroupStep&) { return false; },
        [](const SliceStep&) { return false; }, [](const RankStep&) { return false; },
        [](const FixpointStep&) { return false; }, [](const auto&) { return true; });
}

/// Gathers the steps that depend on the loop. What else they read becomes the fixpoint's inputs.
class BodyBuilder {
public:
    explicit BodyBuilder(const std::vector<Step>& steps) : steps_(steps) {}

    void addIfLooping(std::size_t index, bool isSeed) {
        const auto looping = [&](std::size_t input) { return places_.contains(input); };
        if (!isLoop(steps_[index].kind) && std::ranges::none_of(steps_[index].inputs, looping)) {
            return;
        }
        Step step = steps_[index];
        const auto derives = [&](std::size_t input) { return deriving_.contains(input); };
        if (isLoop(step.kind)) {
            deriving_.insert(index);
        } else if (!isSeed && std::ranges::any_of(step.inputs, derives)) {
            deriving_.insert(index);
            fixpoint.restarts |= !passesLossOn(step.kind, derives(step.inputs.back()));
        } else if (const auto* distinct = std::get_if<DistinctStep>(&step.kind)) {
            // In a body, only a group keeps a row that loses one of several derivations.
            step.kind = GroupStep{.keys = distinct->columns};
        }
        for (std::size_t& input : step.inputs) {
            input = placeOf(input);
        }
        places_[index] = fixpoint.body.size();
        fixpoint.body.push_back(std::move(step));
    }

    /// Where the body has the rows of a step.
    std::size_t placeOf(std::size_t step) {
        if (const auto found = places_.find(step); found != places_.end()) {
            return found->second;
        }
        fixpoint.body.push_back({.kind = LoopStep{inputs.size()}, .columns = steps_[step].columns});
        inputs.push_back(step);
        return fixpoint.body.size() - 1;
    }

    FixpointStep fixpoint;
    std::vector<std::size_t> inputs;

private:
    const std::vector<Step>& steps_;
    std::map<std::size_t, std::size_t> places_;
    boost::container::flat_set<std::size_t> deriving_;
};

}  // namespace

Relation StepGraph::loop(const Recursion& recursion) {
    Relation relation = add(LoopStep{}, {}, recursion.variables);
    relation.distinct = true;
    return relation;
}

bool StepGraph::loops(const Relation& relation) const {
    return dependsOn(relation, isLoop);
}

Relation StepGraph::seed(const Relation& input) {
    if (!loops(input)) {
        return set(input);
    }
    const Columns columns = input.columnsOf(input.variables());
    Step step{.kind = DistinctStep{columns}, .inputs = {input.step}};
    appendNames(step.columns, steps_[input.step], columns);
    loopingSeeds_.insert(steps_.size());
    steps_.push_back(std::move(step));
    return {.step = steps_.size() - 1,
            .columns = renumbered(input.columns, columns, 0),
            .distinct = true};
}

Relation StepGraph::fixpoint(const Relation& rows, const Fixpoint& fixpoint) {
    BodyBuilder builder(steps_);
    const std::vector<bool> used = stepsBehind(rows.step);
    for (std::size_t step = 0; step < used.size(); ++step) {
        if (used[step]) {
            builder.addIfLooping(step, loopingSeeds_.contains(step));
        }
    }
    builder.placeOf(rows.step);
    builder.fixpoint.name = fixpoint.name;
    const std::vector<Variable> variables = columnsOf(fixpoint);
    for (const Variable variable : variables) {
        builder.fixpoint.columns.push_back(rows.columns.at(variable));
    }
    Relation result = add(std::move(builder.fixpoint), std::move(builder.inputs), variables);
    result.constant = !dependsOn(rows, followsTime);
    result.distinct = true;
    return result;
}

}  // namespace starql::algebra
