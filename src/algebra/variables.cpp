#include "algebra/variables.hpp"

#include "base/interrupt.hpp"
#include "base/overloaded.hpp"

namespace starql::algebra {
namespace {

VariableSet with(VariableSet variables, std::optional<Variable> another) {
    if (another) {
        variables.insert(*another);
    }
    return variables;
}

template <typename Output>
VariableSet variablesOfOutputs(const std::vector<Output>& outputs) {
    VariableSet variables;
    for (const Output& output : outputs) {
        variables.insert(output.variable);
    }
    return variables;
}

/// Takes whichever input is ready; when none is, the context must serve the leftmost one.
Signature signatureOfJoin(const std::vector<Node>& inputs) {
    std::vector<Signature> waiting;
    std::ranges::transform(inputs, std::back_inserter(waiting), signatureOf);
    Signature join;
    VariableSet known;
    while (!waiting.empty()) {
        checkInterrupt();
        auto next = std::ranges::find_if(
            waiting, [&](const Signature& input) { return within(input.needs, known); });
        if (next == waiting.end()) {
            next = waiting.begin();
            join.needs = std::move(join.needs) | (next->needs - known);
        }
        known = std::move(known) | next->all();
        waiting.erase(next);
    }
    join.binds = known - join.needs;
    return join;
}

Signature signatureOfUnion(const std::vector<Node>& inputs) {
    std::optional<VariableSet> common;
    VariableSet all;
    for (const Node& input : inputs) {
        const Signature signature = signatureOf(input);
        common = common ? *common & signature.binds : signature.binds;
        all = std::move(all) | signature.all();
    }
    const VariableSet binds = common.value_or(VariableSet());
    return {.binds = binds, .needs = all - binds};
}

Signature signatureOfProjection(const Node& input, const std::vector<Variable>& variables) {
    Signature signature = signatureOf(input);
    signature.binds = signature.binds & setOf(variables);
    return signature;
}

void declare(Node& node, VariableSet context) {
    checkInterrupt();
    if (node.as<Absent>() != nullptr && node.inputs.front().as<Distinct>() == nullptr) {
        node.inputs.front() = over(Distinct{}, std::move(node.inputs.front()));
    }
    if (isolates(node)) {
        const auto* fixpoint = node.as<Fixpoint>();
        context = fixpoint != nullptr ? setOf(fixpoint->given) : VariableSet();
    }
    for (Node& input : node.inputs) {
        declare(input, context);
        if (node.as<Join>() != nullptr) {
            context = std::move(context) | signatureOf(input).all();
        } else if (node.as<Fixpoint>() != nullptr) {
            context.clear();
        }
    }
    const auto list = [&](std::vector<Variable>& variables) {
        variables = listOf((setOf(variables) | context) & signatureOf(node.inputs.front()).all());
    };
    if (auto* distinct = node.as<Distinct>()) {
        list(distinct->variables);
    } else if (auto* project = node.as<Project>()) {
        list(project->variables);
    } else if (auto* optional = node.as<Optional>()) {
        optional->shared.clear();
        list(optional->shared);
    } else if (node.as<Absent>() != nullptr) {
        std::erase_if(node.inputs.front().as<Distinct>()->variables,
                      [&](Variable variable) { return !context.contains(variable); });
    }
}

using OwnVariable = std::optional<Variable> (*)(const Operation&);

/// Adds what `own` finds in the nodes, and the least and the greatest of that.
void collect(const Node& node, OwnVariable own, VariableSet& found) {
    checkInterrupt();
    for (const Node& input : node.inputs) {
        collect(input, own, found);
    }
    found = with(std::move(found), own(node.operation));
    if (const auto* group = node.as<Group>()) {
        for (const auto& [variable, aggregate] : group->outputs) {
            if (isExtreme(aggregate.function) &&
                aggregate.arguments.front().function == Function::Variable &&
                found.contains(aggregate.arguments.front().variable)) {
                found.insert(variable);
            }
        }
    }
}

VariableSet collect(const Node& root, OwnVariable own) {
    VariableSet found;
    collect(root, own, found);
    return found;
}

}  // namespace

VariableSet operator|(VariableSet left, const VariableSet& right) {
    left.insert(boost::container::ordered_unique_range, right.begin(), right.end());
    return left;
}

VariableSet operator&(const VariableSet& left, const VariableSet& right) {
    VariableSet result;
    std::set_intersection(left.begin(), left.end(), right.begin(), right.end(),
                          std::inserter(result, result.end()));
    return result;
}

VariableSet operator-(const VariableSet& left, const VariableSet& right) {
    VariableSet result;
    std::set_difference(left.begin(), left.end(), right.begin(), right.end(),
                        std::inserter(result, result.end()));
    return result;
}

Expression valueOf(const rdf::Argument& argument) {
    return match(argument, [](const auto& each) { return valueOf(each); });
}

VariableSet variablesOf(const Expression& expression) {
    VariableSet variables;
    if (expression.function == Function::Variable) {
        variables.insert(expression.variable);
    }
    for (const Expression& operand : expression.operands) {
        variables = std::move(variables) | variablesOf(operand);
    }
    return variables;
}

VariableSet variablesOf(const Aggregate& aggregate) {
    VariableSet variables;
    for (const Expression& argument : aggregate.arguments) {
        variables = std::move(variables) | variablesOf(argument);
    }
    return variables;
}

VariableSet variablesOf(const std::vector<SortKey>& order) {
    return variablesOfOutputs(order);
}

VariableSet variablesOf(const std::vector<rdf::TriplePattern>& triples) {
    VariableSet variables;
    for (const rdf::TriplePattern& triple : triples) {
        for (const rdf::Argument* place : {&triple.subject, &triple.predicate, &triple.object}) {
            if (const auto* variable = std::get_if<Variable>(place)) {
                variables.insert(*variable);
            }
        }
    }
    return variables;
}

std::vector<Variable> columnsOf(const Fixpoint& fixpoint) {
    std::vector<Variable> columns = fixpoint.given;
    columns.insert(columns.end(), fixpoint.variables.begin(), fixpoint.variables.end());
    return columns;
}

std::vector<SortKey> totalOrderOf(const Slice& slice) {
    std::vector<SortKey> order = slice.order;
    for (const Variable variable : slice.variables) {
        order.push_back({variable});
    }
    return order;
}

bool comparesOnly(const Expression& expression, const VariableSet& variables) {
    return isComparison(expression.function) &&
           std::ranges::all_of(expression.operands, [&](const Expression& operand) {
               return operand.function == Function::Variable &&
                      variables.contains(operand.variable);
           });
}

VariableSet statesIn(const Node& root) {
    return collect(root, [](const Operation& operation) {
        using Found = std::optional<Variable>;
        return match(
            operation, [](const Pattern& pattern) { return pattern.state; },
            [](const Scan& scan) { return scan.state; },
            [](const States& states) { return Found(states.state); },
            [](const auto&) { return Found(); });
    });
}

VariableSet positionsIn(const Node& root) {
    return collect(root, [](const Operation& operation) {
        const auto* states = std::get_if<States>(&operation);
        return states != nullptr ? states->position : std::nullopt;
    });
}

void declareCorrelations(Node& root) {
    declare(root, {});
}

Signature signatureOf(const Node& node) {
    checkInterrupt();
    return match(
        node.operation,
        [](const Pattern& pattern) {
            return Signature{.binds = with(setOf(pattern.outputs), pattern.state)};
        },
        [](const Scan& scan) {
            return Signature{.binds = with(variablesOfOutputs(scan.outputs), scan.state)};
        },
        [](const Values& values) { return Signature{.binds = setOf(values.variables)}; },
        [](const States& states) {
            return Signature{.binds = with({states.state}, states.position)};
        },
        [](const Filter& filter) { return Signature{.needs = variablesOf(filter.condition)}; },
        [](const Bind& bind) {
            return Signature{.binds = {bind.variable}, .needs = variablesOf(bind.value)};
        },
        [&](const Join&) { return signatureOfJoin(node.inputs); },
        [&](const Union&) { return signatureOfUnion(node.inputs); },
        [&](const Absent&) { return Signature{.needs = signatureOf(node.inputs.front()).all()}; },
        [&](const Distinct& distinct) {
            return signatureOfProjection(node.inputs.front(), distinct.variables);
        },
        [&](const Project& project) {
            return signatureOfProjection(node.inputs.front(), project.variables);
        },
        [](const Optional& optional) {
            return Signature{.binds = setOf(optional.added), .needs = setOf(optional.shared)};
        },
        [](const Slice& slice) {
            return Signature{.binds = setOf(slice.variables) | variablesOf(slice.order)};
        },
        [](const Fixpoint& fixpoint) {
            return Signature{.binds = setOf(fixpoint.variables), .needs = setOf(fixpoint.given)};
        },
        [](const Recursion& recursion) { return Signature{.binds = setOf(recursion.variables)}; },
        [](const Pulse& pulse) { return Signature{.binds = {pulse.variable}}; },
        [](const Group& group) {
            return Signature{.binds = setOf(group.keys) | variablesOfOutputs(group.outputs)};
        });
}

}  // namespace starql::algebra
