#include "algebra/planning/equality_keys.hpp"

#include "base/interrupt.hpp"

namespace starql::algebra {
namespace {

bool computes(const Relation& relation, const Expression& value) {
    const VariableSet used = variablesOf(value);
    return !used.empty() && within(used, relation.variables());
}

Relation* providerOf(std::vector<Relation>& relations, const Expression& value) {
    const auto found = std::ranges::find_if(
        relations, [&](const Relation& each) { return computes(each, value); });
    return found == relations.end() ? nullptr : &*found;
}

void addKey(StepGraph& graph, Relation& relation, Variable key, const Expression& equality,
            std::size_t side) {
    const Expression& value = equality.operands[side];
    relation = graph.extend(
        std::move(relation), key,
        equality.function == Function::SameTerm ? value : call(Function::EqualityKey, {value}));
}

bool linkRelations(StepGraph& graph, std::vector<Relation>& relations,
                   const Expression& condition) {
    Relation* left = providerOf(relations, condition.operands[0]);
    Relation* right = providerOf(relations, condition.operands[1]);
    if (left == nullptr || right == nullptr || left == right) {
        return false;
    }
    if (left->state && right->state && condition.operands[0] == valueOf(*left->state) &&
        condition.operands[1] == valueOf(*right->state)) {
        *right = graph.extend(std::move(*right), *left->state, condition.operands[1]);
        right->state = left->state;
        return true;
    }
    // A chain finds a fixed distance between states by how far back it searches.
    if (left->window == right->window &&
        within(variablesOf(condition), left->clocks | right->clocks)) {
        return false;
    }
    const Variable key = graph.newEqualityKey();
    addKey(graph, *left, key, condition, 0);
    addKey(graph, *right, key, condition, 1);
    return true;
}

bool linkPartners(StepGraph& graph, std::vector<Relation>& relations, Partners& partners,
                  const Expression& condition) {
    const std::size_t inner = computes(partners.right, condition.operands[0]) ? 0 : 1;
    Relation* outer = providerOf(relations, condition.operands[1 - inner]);
    if (outer == nullptr || !computes(partners.right, condition.operands[inner])) {
        return false;
    }
    const Variable key = graph.newEqualityKey();
    addKey(graph, *outer, key, condition, 1 - inner);
    addKey(graph, partners.right, key, condition, inner);
    partners.needs.insert(key);
    return true;
}

}  // namespace

bool addEqualityKeys(StepGraph& graph, Conjunction& conjunction) {
    bool any = false;
    for (const Expression& condition : conjunction.conditions) {
        checkInterrupt();
        any |= isEquality(condition) && linkRelations(graph, conjunction.relations, condition);
    }
    for (std::vector<Partners>* all : {&conjunction.negations, &conjunction.optionals}) {
        for (Partners& partners : *all) {
            for (const Expression& condition : partners.conditions) {
                any |= isEquality(condition) &&
                       linkPartners(graph, conjunction.relations, partners, condition);
            }
        }
    }
    return any;
}

}  // namespace starql::algebra
