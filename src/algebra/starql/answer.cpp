#include "algebra/starql/answer.hpp"

#include "algebra/starql/binding.hpp"
#include "algebra/starql/head.hpp"
#include "algebra/starql/ordering.hpp"
#include "algebra/starql/safety.hpp"

namespace starql::algebra::lowering {
namespace {

void usePositions(Formula& formula, Scope& scope) {
    forEachPart(formula, [&](Formula& part) {
        if (auto* filter = part.as<Filter>()) {
            scope.usePositions(filter->condition);
        }
    });
}

/// The safe normal form of `body`, whose second part is HAVING.
Formula guarded(const Formula& body, const VariableSet& free, const VariableSet& given,
                Scope& scope) {
    Formula normal = normalise(body, scope);
    std::vector<Formula> parts =
        implicitGuards(body.parts[1], free - restricted(normal, given), scope);
    parts.push_back(std::move(normal));
    normal = conjoin(std::move(parts), {}, body.span);
    checkSafety(normal, given, free, scope);
    return normal;
}

Node countOfStates(Variable count, Scope& scope) {
    const Variable state = scope.add({.name = "state", .span = scope[count].span, .index = true});
    return over(Group{.outputs = {{count, Aggregate{}}}, .keepsEmpty = true},
                {.operation = States{.state = state}});
}

}  // namespace

void lowerAnswer(const Tree& tree, Scope& scope, ExpressionReader& expressions, Query& query) {
    ConditionReader conditions(tree, scope, expressions);
    Formula where = conditions.where();
    Formula having = conditions.having();
    VariableSet free = undeclaredIn(where, scope) & undeclaredIn(having, scope);
    Formula body = compound(Connective::Exists, tree.span, std::move(where), std::move(having));
    usePositions(body, scope);

    expressions.leaveBody(outerVariables(body));
    Head head(tree, scope, expressions, conditions);
    for (const Variable variable : head.needs()) {
        if (scope[variable].origin == Origin::Undeclared) {
            free.insert(variable);
        }
    }
    bindUndeclared(body, free, scope);

    const VariableSet given = scope.given();
    const VariableSet wanted =
        head.aggregates() ? head.needs() | free | outerVariables(body) : head.needs();
    Node join = order(guarded(body, free, given, scope), given, wanted, scope);
    if (const std::optional<Variable> pulse = scope.pulse()) {
        join.inputs.insert(join.inputs.begin(), Node{.operation = Pulse{*pulse}});
    }
    if (const std::optional<Variable> last = scope.lastPosition()) {
        join.inputs.insert(join.inputs.begin(), countOfStates(*last, scope));
    }
    std::move(head).complete(std::move(join), wanted, query);
}

}  // namespace starql::algebra::lowering
