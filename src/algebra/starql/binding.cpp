#include "algebra/starql/binding.hpp"

#include <algorithm>
#include <map>

namespace starql::algebra::lowering {
namespace {

struct Occurrences {
    std::vector<Formula*> quantifiers;  ///< Those around all of them, outermost first.
    Pattern* pattern = nullptr;         ///< The leaf that has them all, if it is a pattern.
};

using OccurrenceMap = std::map<Variable, Occurrences>;

void collect(Formula& formula, std::vector<Formula*>& path, OccurrenceMap& found) {
    checkInterrupt();
    for (const Variable variable : variablesOfLeaf(formula)) {
        const auto [entry, isNew] = found.try_emplace(variable);
        Occurrences& known = entry->second;
        if (isNew) {
            known = {path, formula.as<Pattern>()};
        } else {
            known.pattern = nullptr;
            known.quantifiers.erase(std::ranges::mismatch(known.quantifiers, path).in1,
                                    known.quantifiers.end());
        }
    }
    const bool quantifies =
        formula.connective == Connective::Exists || formula.connective == Connective::Forall;
    if (quantifies) {
        path.push_back(&formula);
    }
    for (Formula& part : formula.parts) {
        collect(part, path, found);
    }
    if (quantifies) {
        path.pop_back();
    }
}

/// An `And` with a variable is an atom whose state is computed, and so a single conjunct.
void addConjuncts(const Formula& formula, std::vector<const Formula*>& conjuncts) {
    if (formula.connective != Connective::And || !formula.variables.empty()) {
        conjuncts.push_back(&formula);
        return;
    }
    for (const Formula& part : formula.parts) {
        addConjuncts(part, conjuncts);
    }
}

std::vector<const Formula*> conjunctsOf(const Formula& formula) {
    std::vector<const Formula*> conjuncts;
    addConjuncts(formula, conjuncts);
    return conjuncts;
}

VariableSet variablesIn(const Formula& formula) {
    VariableSet variables;
    forEachPart(formula, [&](const Formula& part) {
        variables = std::move(variables) | variablesOfLeaf(part);
    });
    return variables;
}

Formula guardOf(const Formula& forall, const Formula& premise, Scope& scope) {
    Formula guard{.connective = Connective::Exists, .span = forall.span};
    for (const Formula* conjunct : conjunctsOf(premise)) {
        if (conjunct->as<Pattern>() != nullptr || conjunct->connective == Connective::And) {
            guard.parts.push_back(*conjunct);
        }
    }
    const VariableSet used = variablesIn(guard);
    std::ranges::copy_if(
        forall.variables, std::back_inserter(guard.variables), [&](Variable variable) {
            const std::optional<Variable> position = scope[variable].position;
            return used.contains(variable) || (position && used.contains(*position));
        });
    return freshCopy(normalise(std::move(guard), scope), scope);
}

}  // namespace

VariableSet undeclaredIn(const Formula& formula, const Scope& scope) {
    VariableSet undeclared;
    for (const Variable variable : variablesIn(formula)) {
        if (scope[variable].origin == Origin::Undeclared) {
            undeclared.insert(variable);
        }
    }
    return undeclared;
}

VariableSet outerVariables(const Formula& formula) {
    VariableSet variables;
    if (formula.connective == Connective::Exists) {
        variables.insert(formula.variables.begin(), formula.variables.end());
    } else if (formula.connective != Connective::And) {
        return variables;
    }
    for (const Formula& part : formula.parts) {
        checkInterrupt();
        variables = std::move(variables) | outerVariables(part);
    }
    return variables;
}

void bindUndeclared(Formula& body, const VariableSet& free, const Scope& scope) {
    OccurrenceMap found;
    std::vector<Formula*> path;
    collect(body, path, found);
    for (const auto& [variable, occurrences] : found) {
        if (scope[variable].origin != Origin::Undeclared || free.contains(variable)) {
            continue;
        }
        if (occurrences.pattern != nullptr) {
            occurrences.pattern->unnamed.push_back(variable);
        } else {
            occurrences.quantifiers.back()->variables.push_back(variable);
        }
    }
}

std::vector<Formula> implicitGuards(const Formula& having, const VariableSet& unrestricted,
                                    Scope& scope) {
    std::vector<Formula> guards;
    for (const Formula* conjunct : conjunctsOf(having)) {
        if (conjunct->connective != Connective::Forall ||
            conjunct->parts[0].connective != Connective::Implies) {
            continue;
        }
        const Formula& premise = conjunct->parts[0].parts[0];
        if (!(variablesIn(premise) & unrestricted).empty()) {
            guards.push_back(guardOf(*conjunct, premise, scope));
        }
    }
    return guards;
}

}  // namespace starql::algebra::lowering
