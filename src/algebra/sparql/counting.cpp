#include "algebra/sparql/counting.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "algebra/unfolding/knowledge.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::lowering::sparql {
namespace {

/// False only if `node` is in a triple that cannot hold of an unnamed individual.
bool mayBeUnnamed(Variable node, const Pattern& pattern, const ontology::TBox& tbox) {
    const auto mayHold = [&](const rdf::TriplePattern& triple) {
        checkInterrupt();
        const auto* predicate = std::get_if<rdf::Term>(&triple.predicate);
        if (triple.subject != rdf::Argument(node) && triple.object != rdf::Argument(node)) {
            return true;
        }
        return predicate != nullptr &&
               (mapping::isType(*predicate) || tbox.isReflexive(predicate->text) ||
                unfolding::isPromised(tbox, predicate->text));
    };
    return !tbox.promises().empty() && std::ranges::all_of(pattern.triples, mayHold);
}

/// With new variables in place of `blankNodes`, since each pattern must have its own.
Pattern copyOf(Pattern pattern, const VariableSet& blankNodes, rdf::VariableNames& names) {
    std::map<rdf::Argument, Variable> copies;
    for (const Variable node : blankNodes) {
        copies[node] = names.add(names[node]);
    }
    for (rdf::TriplePattern& triple : pattern.triples) {
        for (rdf::Argument* place : {&triple.subject, &triple.object}) {
            if (const auto copy = copies.find(*place); copy != copies.end()) {
                *place = copy->second;
            }
        }
    }
    return pattern;
}

Node distinctSolutions(Pattern pattern) {
    Distinct distinct{pattern.outputs};
    return over(std::move(distinct), {.operation = std::move(pattern)});
}

}  // namespace

std::vector<Pattern> connectedParts(const Pattern& pattern) {
    std::vector<Pattern> parts;
    std::vector<rdf::TriplePattern> rest = pattern.triples;
    while (!rest.empty()) {
        Pattern& part = parts.emplace_back(
            Pattern{.triples = {rest.front()}, .span = pattern.span, .graph = pattern.graph});
        rest.erase(rest.begin());
        VariableSet reached = variablesOf(part.triples);
        const auto joins = [&](const rdf::TriplePattern& triple) {
            checkInterrupt();
            const VariableSet own = variablesOf(triple);
            if ((own & reached).empty()) {
                return false;
            }
            reached = std::move(reached) | own;
            part.triples.push_back(triple);
            return true;
        };
        while (std::erase_if(rest, joins) > 0) {
        }
    }
    return parts;
}

Node countedSolutions(Pattern pattern, const VariableSet& blankNodes, Lowering& lowering) {
    rdf::VariableNames& names = lowering.names();
    const VariableSet all = variablesOf(pattern.triples);
    pattern.outputs = listOf(all);
    Node named = distinctSolutions(pattern);
    if (std::ranges::none_of(blankNodes, [&](Variable node) {
            return mayBeUnnamed(node, pattern, lowering.tbox());
        })) {
        return named;
    }
    pattern.outputs = listOf(all - blankNodes);
    Pattern promised = copyOf(pattern, blankNodes, names);
    promised.unnamed = listOf(variablesOf(promised.triples) - all);
    Node onlyPromised = over(Join{}, distinctSolutions(std::move(promised)));
    onlyPromised.inputs.push_back(
        over(Absent{}, {.operation = copyOf(pattern, blankNodes, names)}));
    // All inputs of a union bind the same variables.
    for (const Variable node : blankNodes) {
        onlyPromised.inputs.push_back({.operation = Bind{node, call(Function::Unbound, {})}});
    }
    Node both = over(Union{}, std::move(named));
    both.inputs.push_back(std::move(onlyPromised));
    return both;
}

}  // namespace starql::algebra::lowering::sparql
