#include "algebra/index_arithmetic.hpp"

#include <map>

#include "algebra/variables.hpp"
#include "base/interrupt.hpp"
#include "rdf/vocabulary.hpp"
#include "rdf/xsd.hpp"

namespace starql::algebra {
namespace {

/// Sums of larger constants might overflow, and no window has that many states.
constexpr std::int64_t maxOffset = std::int64_t{1} << 40;

/// A sum of variables with their factors, and of a constant.
struct Sum {
    std::map<Variable, std::int64_t> factors;
    std::int64_t constant = 0;

    /// False if the expression is no such sum.
    bool add(const Expression& expression, std::int64_t sign) {
        const auto& operands = expression.operands;
        switch (expression.function) {
        case Function::Add: return add(operands[0], sign) && add(operands[1], sign);
        case Function::Subtract: return add(operands[0], sign) && add(operands[1], -sign);
        case Function::Variable: factors[expression.variable] += sign; return true;
        case Function::Constant: break;
        default: return false;
        }
        const auto number = rdf::parseInteger(expression.constant.text);
        if (expression.constant.datatype != rdf::xsd::integer || !number || *number > maxOffset ||
            *number < -maxOffset) {
            return false;
        }
        constant += sign * *number;
        return true;
    }
};

/// The comparison `left - right <function> offset`, where a missing variable counts as 0.
struct Difference {
    std::optional<Variable> left;
    std::optional<Variable> right;
    Function function = Function::Equal;
    std::int64_t offset = 0;

    void turnRound() {
        std::swap(left, right);
        offset = -offset;
    }
};

/// With `=`, `!=` or `>=`. It is only right if the variables are integers.
std::optional<Difference> differenceOf(const Expression& condition) {
    const bool negated = condition.function == Function::Not;
    const Expression& comparison = negated ? condition.operands.front() : condition;
    Sum sum;
    if (!isComparison(comparison.function) || !sum.add(comparison.operands[0], 1) ||
        !sum.add(comparison.operands[1], -1)) {
        return std::nullopt;
    }
    Difference result{.function = negated ? complementOf(comparison.function) : comparison.function,
                      .offset = -sum.constant};
    for (const auto& [variable, factor] : sum.factors) {
        std::optional<Variable>& side = factor > 0 ? result.left : result.right;
        if (std::abs(factor) != 1 || std::exchange(side, variable)) {
            return std::nullopt;
        }
    }
    const Function function = result.function;
    if (function == Function::Equal || function == Function::NotEqual) {
        if (!result.left || (result.right && result.offset < 0)) {
            result.turnRound();
        }
        return result;
    }
    if (function == Function::Less || function == Function::LessOrEqual) {
        result.turnRound();
    }
    result.offset += function == Function::Less || function == Function::Greater ? 1 : 0;
    result.function = Function::GreaterOrEqual;
    return result;
}

enum class End : bool { First, Last };

/// At least, or exactly, `distance` states lie beyond a position towards one end of the sequence.
struct Depth {
    Variable position{};
    End end = End::First;
    std::int64_t distance = 0;
    bool exactly = false;
    bool negated = false;
};

/// `counts` stand for the number of states.
std::optional<Depth> depthOf(Difference difference, const VariableSet& counts) {
    const auto isCount = [&](std::optional<Variable> side) {
        return side && counts.contains(*side);
    };
    const bool exactly = difference.function != Function::GreaterOrEqual;
    bool negated = difference.function == Function::NotEqual;
    if (!difference.left || isCount(difference.right)) {
        // `a - b >= c` is `NOT b - a >= 1 - c`.
        difference.turnRound();
        difference.offset += exactly ? 0 : 1;
        negated = negated || !exactly;
    }
    if (isCount(difference.left) && difference.right) {
        return Depth{*difference.right, End::Last, difference.offset, exactly, negated};
    }
    if (difference.left && !difference.right) {
        return Depth{*difference.left, End::First, difference.offset - 1, exactly, negated};
    }
    return std::nullopt;
}

Expression plus(Variable variable, std::int64_t offset) {
    return call(Function::Add, {valueOf(variable),
                                valueOf(rdf::literal(std::to_string(offset), rdf::xsd::integer))});
}

bool isTimeOfState(const Expression& expression) {
    return expression.function == Function::TimeOf;
}

bool countsStates(const Node& node) {
    const auto* group = node.as<Group>();
    return group != nullptr && group->keepsEmpty && group->outputs.size() == 1 &&
           group->outputs.front().aggregate == Aggregate{} &&
           node.inputs.front().as<States>() != nullptr;
}

class Rewriter {
public:
    explicit Rewriter(Query& query) : variables_(query.variables) {}

    void rewrite(Node& node, VariableSet context) {
        checkInterrupt();
        if (const auto* states = node.as<States>();
            states != nullptr && states->position && node.inputs.empty()) {
            stateAt_[*states->position] = states->state;
        } else if (countsStates(node)) {
            counts_.insert(node.as<Group>()->outputs.front().variable);
        } else if (auto* filter = node.as<Filter>()) {
            if (std::optional<Node> end = fromAnEnd(filter->condition, context)) {
                node = std::move(*end);
            } else {
                rewrite(filter->condition, context);
            }
        } else if (isolates(node)) {
            context.clear();
        }
        for (Node& input : node.inputs) {
            rewrite(input, context);
            if (node.as<Join>() != nullptr) {
                context = std::move(context) | signatureOf(input).all();
            }
        }
    }

private:
    [[nodiscard]] std::optional<Variable> stateAt(std::optional<Variable> position,
                                                  const VariableSet& context) const {
        const auto found = position ? stateAt_.find(*position) : stateAt_.end();
        return found != stateAt_.end() && context.contains(found->second)
                   ? std::optional(found->second)
                   : std::nullopt;
    }

    /// Binds `state` to the one that lies `distance` states inside an end of the sequence.
    Node nthState(Variable state, End end, std::int64_t distance) {
        const bool last = end == End::Last;
        const auto outermost = [&](Variable output, Variable argument, Node input) {
            const Aggregate extreme{last ? AggregateFunction::Max : AggregateFunction::Min,
                                    {valueOf(argument)}};
            return over(Group{.outputs = {{output, extreme}}}, std::move(input));
        };
        const Variable any = variables_.add("state");
        if (distance == 0) {
            return outermost(state, any, {.operation = States{any}});
        }
        const Variable position = variables_.add("position");
        const Variable other = variables_.add("position");
        const Variable edge = variables_.add(last ? "max" : "min");
        const Expression wanted = plus(edge, last ? -distance : distance);
        return outermost(
            state, any,
            {.operation = Join{},
             .inputs = {
                 outermost(edge, other, {.operation = States{variables_.add("state"), other}}),
                 {.operation = States{any, position}},
                 {.operation = Filter{call(Function::Equal, {valueOf(position), wanted})}}}});
    }

    /// Says of the state itself what the condition says of its distance from an end.
    std::optional<Node> fromAnEnd(const Expression& condition, const VariableSet& context) {
        const std::optional<Difference> difference = differenceOf(condition);
        const std::optional<Depth> depth =
            difference ? depthOf(*difference, counts_) : std::nullopt;
        const std::optional<Variable> state =
            depth ? stateAt(depth->position, context) : std::nullopt;
        if (!depth || !state) {
            return std::nullopt;
        }
        Node node{.operation = Join{}};
        if (depth->exactly) {
            node = depth->distance < 0 ? Node{.operation = Union{}}
                                       : nthState(*state, depth->end, depth->distance);
        } else if (depth->distance > 0) {
            const Variable bound = variables_.add("bound");
            const auto [earlier, later] =
                depth->end == End::First ? std::pair(bound, *state) : std::pair(*state, bound);
            node.inputs = {
                nthState(bound, depth->end, depth->distance - 1),
                {.operation = Filter{call(Function::Less, {valueOf(earlier), valueOf(later)})}}};
            node = over(Distinct{}, std::move(node));
        }
        return depth->negated ? over(Absent{}, std::move(node)) : node;
    }

    void rewrite(Expression& condition, const VariableSet& context) const {
        auto& operands = condition.operands;
        if (isComparison(condition.function) && std::ranges::all_of(operands, isTimeOfState)) {
            for (Expression& operand : operands) {
                operand = Expression(std::move(operand.operands.front()));
            }
        } else if (std::optional<Expression> simpler = betweenStates(condition, context)) {
            condition = std::move(*simpler);
        } else if (condition.function == Function::And || condition.function == Function::Or ||
                   condition.function == Function::Not) {
            for (Expression& operand : operands) {
                rewrite(operand, context);
            }
        }
    }

    [[nodiscard]] std::optional<Expression> betweenStates(const Expression& condition,
                                                          const VariableSet& context) const {
        const std::optional<Difference> difference = differenceOf(condition);
        if (!difference || !difference->left || !difference->right) {
            return std::nullopt;
        }
        const std::optional<Variable> left = stateAt(difference->left, context);
        const std::optional<Variable> right = stateAt(difference->right, context);
        if (!left || !right) {
            return std::nullopt;
        }
        const Function function = difference->function;
        const std::int64_t offset = difference->offset;
        if (offset == 0) {
            return call(function, {valueOf(*left), valueOf(*right)});
        }
        Expression ordered = call(Function::Less, {valueOf(*right), valueOf(*left)});
        if (offset == 1 && function == Function::GreaterOrEqual) {
            return ordered;
        }
        Expression apart =
            call(function, {valueOf(*difference->left), plus(*difference->right, offset)});
        if (offset < 0 || function == Function::NotEqual) {
            return apart;
        }
        return call(Function::And, {std::move(ordered), std::move(apart)});
    }

    rdf::VariableNames& variables_;
    std::map<Variable, Variable> stateAt_;  ///< By position.
    VariableSet counts_;                    ///< The variables that `max` has become.
};

void collectUses(const Node& node, VariableSet& used) {
    if (node.as<Filter>() != nullptr || node.as<Bind>() != nullptr) {
        used = std::move(used) | signatureOf(node).needs;
    } else if (const auto* group = node.as<Group>()) {
        used.insert(group->keys.begin(), group->keys.end());
        for (const GroupOutput& output : group->outputs) {
            used = std::move(used) | variablesOf(output.aggregate);
        }
    }
    for (const Node& input : node.inputs) {
        collectUses(input, used);
    }
}

void dropUnused(Node& node, const VariableSet& used) {
    if (auto* states = node.as<States>();
        states != nullptr && states->position && !used.contains(*states->position)) {
        states->position.reset();
    } else if (countsStates(node) && !used.contains(node.as<Group>()->outputs.front().variable)) {
        node = {.operation = Join{}};
    }
    for (Node& input : node.inputs) {
        dropUnused(input, used);
    }
}

}  // namespace

void simplifyIndexArithmetic(Query& query) {
    Rewriter(query).rewrite(query.root, {});
    VariableSet used;
    for (const ResultColumn& column : query.columns) {
        used.insert(column.variable);
    }
    collectUses(query.root, used);
    dropUnused(query.root, used);
}

}  // namespace starql::algebra
