// The joins of a `StepGraph`.
#include "algebra/planning/equality_keys.hpp"
#include "algebra/planning/step_graph.hpp"
#include "base/indexes.hpp"

namespace starql::algebra {
namespace {

void setKeys(JoinStep& join, const Relation& left, const Relation& right) {
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (const Variable variable : left.variables() & right.variables()) {
        pairs.emplace_back(left.columns.at(variable), right.columns.at(variable));
    }
    std::ranges::sort(pairs);
    for (const auto& [leftColumn, rightColumn] : pairs) {
        join.left.key.push_back(leftColumn);
        join.right.key.push_back(rightColumn);
    }
}

/// For want of a key, takes two columns that must be compatible.
void setLooseKey(JoinStep& join, const Relation& left, const Relation& right,
                 const std::vector<Expression>& conditions) {
    for (const Expression& condition : conditions) {
        if (!join.left.key.empty() || condition.function != Function::Compatible ||
            std::ranges::count(condition.operands, Function::Variable, &Expression::function) < 2) {
            continue;
        }
        const Columns leftKey = left.columnsOf(variablesOf(condition));
        const Columns rightKey = right.columnsOf(variablesOf(condition));
        if (leftKey.size() == 1 && rightKey.size() == 1) {
            join.left.key = leftKey;
            join.right.key = rightKey;
            join.looseKey = true;
        }
    }
}

}  // namespace

bool joinsInPassing(const Relation& left, const Relation& right) {
    return right.constant ||
           (left.holdsOrderedFacts() && right.holdsOrderedFacts() && left.window == right.window &&
            left.state && left.state == right.state);
}

Relation StepGraph::join(const Relation& left, const Relation& right,
                         std::vector<Expression> conditions, const VariableSet& wanted) {
    if (auto narrowed = conditions.empty() ? narrowLookup(left, right) : std::nullopt) {
        return project(std::move(*narrowed), wanted);
    }
    return addJoin(left, right, JoinType::Inner, std::move(conditions), wanted);
}

/// A static relation that only restricts what a lookup adds to facts can restrict its table
/// instead.
std::optional<Relation> StepGraph::narrowLookup(Relation facts, const Relation& allowed) {
    Step step = steps_[facts.step];
    const auto* lookup = std::get_if<JoinStep>(&step.kind);
    if (!facts.window || !allowed.constant || lookup == nullptr ||
        lookup->mode != JoinMode::Lookup || lookup->type != JoinType::Inner) {
        return std::nullopt;
    }
    const Step table = steps_[step.inputs.back()];
    JoinStep restriction{.mode = JoinMode::Lookup,
                         .left = {.kept = indexesBelow(table.columns.size())}};
    for (const auto& [variable, column] : allowed.columns) {
        const auto own = facts.columns.find(variable);
        if (own == facts.columns.end() || own->second < lookup->left.kept.size()) {
            return std::nullopt;
        }
        restriction.left.key.push_back(lookup->right.kept[own->second - lookup->left.kept.size()]);
        restriction.right.key.push_back(column);
    }
    step.inputs.back() =
        intern({std::move(restriction), {step.inputs.back(), allowed.step}, table.columns});
    facts.step = intern(std::move(step));
    return facts;
}

Relation StepGraph::antiJoin(const Relation& left, const Relation& right,
                             std::vector<Expression> conditions, const VariableSet& wanted) {
    return addJoin(left, right, JoinType::Anti, std::move(conditions), wanted & left.variables());
}

Relation StepGraph::outerJoin(const Relation& left, const Relation& right,
                              std::vector<Expression> conditions, const VariableSet& wanted) {
    return addJoin(left, right, JoinType::Outer, std::move(conditions), wanted);
}

/// Whether a row meets many of the other input's, be it to test them or to give the pairs.
bool StepGraph::pairsWindows(const Relation& left, const Relation& right,
                             const std::vector<Expression>& conditions) const {
    const VariableSet key = left.variables() & right.variables();
    if (conditions.empty()) {
        return !left.pinned && !right.pinned && !left.single && !right.single &&
               key != left.variables() && key != right.variables() && (key & states_).empty();
    }
    return (key & equalityKeys_).empty() ||
           std::ranges::any_of(conditions, std::not_fn(isEquality));
}

Relation StepGraph::addJoin(const Relation& left, const Relation& right, JoinType type,
                            std::vector<Expression> conditions, const VariableSet& wanted) {
    JoinStep join{.type = type};
    const bool anti = type == JoinType::Anti;
    if (joinsInPassing(left, right)) {
        join.mode = right.constant ? JoinMode::Lookup : JoinMode::SameState;
    }
    setKeys(join, left, right);
    setLooseKey(join, left, right, conditions);
    const bool conditional = !conditions.empty();
    const bool pinned = (left.pinned || left.constant) && (right.pinned || right.constant);
    join.quadratic = join.mode == JoinMode::Symmetric && !pinned && !join.looseKey &&
                     pairsWindows(left, right, conditions);
    const Expression condition = conditions.size() == 1
                                     ? std::move(conditions.front())
                                     : call(Function::And, std::move(conditions));
    const VariableSet used = wanted | variablesOf(condition);
    join.left.kept = left.columnsOf(used);
    if (left.window) {
        // Facts keep all columns, so that patterns that want different ones share the join.
        join.left.kept = indexesBelow(steps_[left.step].columns.size());
    }
    join.right.kept = right.columnsOf(used - left.variables());

    Relation result = left;
    result.columns = renumbered(left.columns, join.left.kept, 0);
    for (const auto& entry : renumbered(right.columns, join.right.kept, join.left.kept.size())) {
        result.columns.insert(entry);
    }
    if (conditional) {
        join.condition = overColumns(condition, result.columns);
    }
    Step step{.inputs = {left.step, right.step}};
    appendNames(step.columns, steps_[left.step], join.left.kept);
    if (!anti) {
        appendNames(step.columns, steps_[right.step], join.right.kept);
    }
    result.ordered = left.ordered && join.mode != JoinMode::Symmetric;
    result.constant = left.constant && right.constant;
    result.single = left.single && (anti || right.single);
    result.pinned = anti ? left.pinned : pinned;
    if (join.mode == JoinMode::SameState && type == JoinType::Inner) {
        result.clocks = left.clocks | right.clocks;
    }
    step.kind = std::move(join);
    result.step = intern(std::move(step));
    result = project(std::move(result), wanted);
    result.distinct = left.distinct && within(left.variables(), wanted) &&
                      (anti || (right.distinct && within(right.variables(), wanted)));
    return result;
}

}  // namespace starql::algebra
