#include "algebra/correlations.hpp"

#include "algebra/references.hpp"
#include "algebra/variables.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra {
namespace {

/// A fixpoint need only derive the rows that the context asks for.
void takeFromContext(Fixpoint& fixpoint, const VariableSet& carried, const VariableSet& context) {
    while (!fixpoint.variables.empty() && carried.contains(fixpoint.variables.front()) &&
           context.contains(fixpoint.variables.front())) {
        fixpoint.given.push_back(fixpoint.variables.front());
        fixpoint.variables.erase(fixpoint.variables.begin());
    }
}

void declare(Node& node, VariableSet context) {
    checkInterrupt();
    if (node.as<Absent>() != nullptr && node.inputs.front().as<Distinct>() == nullptr) {
        node.inputs.front() = over(Distinct{}, std::move(node.inputs.front()));
    }
    auto* slice = node.as<Slice>();
    std::vector<Variable>* given = slice != nullptr && slice->given ? &*slice->given : nullptr;
    if (auto* fixpoint = node.as<Fixpoint>()) {
        takeFromContext(*fixpoint, carriedBy(*fixpoint, node.inputs.back()), context);
        context = setOf(fixpoint->given);
    } else if (isolates(node) && given == nullptr) {
        context.clear();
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
    } else if (given != nullptr) {
        given->clear();
        list(*given);
    } else if (node.as<Absent>() != nullptr) {
        std::erase_if(node.inputs.front().as<Distinct>()->variables,
                      [&](Variable variable) { return !context.contains(variable); });
    }
}

}  // namespace

void declareCorrelations(Node& root) {
    declare(root, {});
}

}  // namespace starql::algebra
