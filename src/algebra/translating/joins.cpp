#include "algebra/translating/joins.hpp"

#include <fmt/format.h>

#include "algebra/translating/comparisons.hpp"
#include "algebra/translating/expressions.hpp"
#include "base/indexes.hpp"

namespace starql::algebra::translating {

Relation joined(Draft& draft, Pulses& pulses, const JoinStep& step, const Relation& left,
                const Relation& right) {
    const bool anti = step.type == JoinType::Anti;
    if (anti && left.isStatic() && !right.isStatic()) {
        return joined(draft, pulses, step, pulses.spread(left), right);
    }
    const Target& target = draft.target();
    const Row own = qualified("l", left.columns);
    const Row other = qualified("r", right.columns);
    const Row kept = pick(own, step.left.kept);
    const Row pair = kept + pick(other, step.right.kept);
    // Between facts, the key has the state.
    const bool byPulse = step.mode == JoinMode::Symmetric && !left.isStatic() && !right.isStatic();
    const std::string condition =
        allOf({byPulse ? sameKey(target, qualified("l", left.times), qualified("r", right.times))
                       : std::string(always),
               sameKey(target, pick(own, step.left.key), pick(other, step.right.key)),
               step.condition ? holds(target, *step.condition, pair) : std::string(always)});
    const Row times = left.isStatic() ? qualified("r", right.times) : qualified("l", left.times);
    const std::vector from{left.name + " AS l", right.name + " AS r"};
    if (!anti) {
        return Select(draft, from).where(condition).give("join", times, pair);
    }
    const sql::Statement partners{.columns = {"1"}, .from = {from.back()}, .where = {condition}};
    return Select(draft, std::vector{from.front()})
        .where("NOT EXISTS " + sql::scalar(partners))
        .give("antijoin", times, kept);
}

JoinStep asJoin(const ThresholdStep& step) {
    const Expression state = valueOf(static_cast<Variable>(indexOf(step.rows.kept, step.state)));
    const Expression bound = valueOf(static_cast<Variable>(step.rows.kept.size()));
    return {.type = step.anti ? JoinType::Anti : JoinType::Inner,
            .left = step.rows,
            .right = {.key = step.boundKey, .kept = {step.bound}},
            .condition = call(step.strict ? Function::Less : Function::LessOrEqual,
                              {step.before ? state : bound, step.before ? bound : state})};
}

}  // namespace starql::algebra::translating
