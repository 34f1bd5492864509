#include "algebra/variables.hpp"

#include <deque>

#include "algebra/references.hpp"
#include "base/interrupt.hpp"
#include "base/overloaded.hpp"

namespace starql::algebra {
namespace {

/// `write` puts up to `most` variables in order, and gives their end.
template <typename Write>
VariableSet combined(Write write, std::size_t most) {
    VariableSet::sequence_type variables(most);
    variables.resize(static_cast<std::size_t>(write(variables.data()) - variables.data()));
    VariableSet result;
    result.adopt_sequence(boost::container::ordered_unique_range, std::move(variables));
    return result;
}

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
    std::deque<Signature> waiting;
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
    // Sets grow by a few variables at a time, for which a merge would touch all the others.
    if (right.size() <= left.size() / 8) {
        for (const Variable variable : right) {
            left.insert(variable);
        }
        return left;
    }
    return combined([&](auto into) { return std::ranges::set_union(left, right, into).out; },
                    left.size() + right.size());
}

VariableSet operator&(const VariableSet& left, const VariableSet& right) {
    return combined([&](auto into) { return std::ranges::set_intersection(left, right, into).out; },
                    std::min(left.size(), right.size()));
}

VariableSet operator-(const VariableSet& left, const VariableSet& right) {
    return combined([&](auto into) { return std::ranges::set_difference(left, right, into).out; },
                    left.size());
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

VariableSet variablesOf(const rdf::TriplePattern& triple) {
    VariableSet variables;
    for (const rdf::Argument* place : {&triple.subject, &triple.predicate, &triple.object}) {
        if (const auto* variable = std::get_if<Variable>(place)) {
            variables.insert(*variable);
        }
    }
    return variables;
}

VariableSet variablesOf(const std::vector<rdf::TriplePattern>& triples) {
    VariableSet variables;
    for (const rdf::TriplePattern& triple : triples) {
        variables = std::move(variables) | variablesOf(triple);
    }
    return variables;
}

std::vector<Variable> columnsOf(const Fixpoint& fixpoint) {
    std::vector<Variable> columns = fixpoint.given;
    columns.insert(columns.end(), fixpoint.variables.begin(), fixpoint.variables.end());
    return columns;
}

VariableSet carriedBy(const Fixpoint& fixpoint, const Node& body) {
    const std::vector<Descent> recursions = recursionsIn(body);
    const std::vector<Variable> columns = columnsOf(fixpoint);
    VariableSet carried = setOf(fixpoint.given);
    for (std::size_t i = 0; i < columns.size() && !recursions.empty(); ++i) {
        if (std::ranges::all_of(recursions, [&](const Descent& each) {
                return each.back()->as<Recursion>()->variables[i] == columns[i];
            })) {
            carried.insert(columns[i]);
        }
    }
    return carried;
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
            [](const Tuples& tuples) { return tuples.state; },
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
            return Signature{.binds = setOf(slice.variables) | variablesOf(slice.order),
                             .needs = slice.given ? setOf(*slice.given) : VariableSet()};
        },
        [](const Fixpoint& fixpoint) {
            return Signature{.binds = setOf(fixpoint.variables), .needs = setOf(fixpoint.given)};
        },
        [](const Recursion& recursion) { return Signature{.binds = setOf(recursion.variables)}; },
        [](const Pulse& pulse) { return Signature{.binds = {pulse.variable}}; },
        [](const Tuples& tuples) {
            return Signature{.binds =
                                 with(with(setOf(tuples.variables), tuples.state), tuples.order)};
        },
        [](const Series& series) {
            return Signature{.binds = {series.variable},
                             .needs = variablesOf(series.first) | variablesOf(series.last)};
        },
        [](const Lifetime& lifetime) {
            return Signature{.binds = {lifetime.first, lifetime.last}};
        },
        [&](const With&) { return signatureOf(node.inputs.back()); },
        [](const Use& use) { return Signature{.binds = setOf(use.variables)}; },
        [](const Group& group) {
            return Signature{.binds = setOf(group.keys) | variablesOfOutputs(group.outputs)};
        });
}

}  // namespace starql::algebra
