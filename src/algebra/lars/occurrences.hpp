// What occurs in a formula.
#pragma once

#include <algorithm>
#include <string>

#include "base/interrupt.hpp"
#include "syntax/lars_program.hpp"

namespace starql::algebra::lowering::lars {

using syntax::lars::Declaration;
using syntax::lars::Formula;
using syntax::lars::Length;
using syntax::lars::Name;
using syntax::lars::Partition;
using syntax::lars::Program;
using syntax::lars::Rule;
using syntax::lars::Signature;
using syntax::lars::Term;
using syntax::lars::TimeWindow;
using syntax::lars::TupleWindow;

/// Calls `visit` with the formula and with each of its parts.
template <typename Visit>
void forEachPart(const Formula& formula, const Visit& visit) {
    checkInterrupt();
    visit(formula);
    for (const Formula& operand : formula.operands) {
        forEachPart(operand, visit);
    }
}

template <typename Visit>
void forEachVariable(const Term& term, const Visit& visit) {
    if (term.kind == Term::Kind::Variable) {
        visit(term);
    }
    for (const Term& operand : term.operands) {
        forEachVariable(operand, visit);
    }
}

template <typename Visit>
void forEachVariable(const Formula& formula, const Visit& visit) {
    forEachPart(formula, [&](const Formula& part) {
        for (const Term& term : part.terms) {
            forEachVariable(term, visit);
        }
    });
}

/// Of a term or a formula.
template <typename Syntax, typename Test>
bool allVariables(const Syntax& syntax, const Test& test) {
    bool all = true;
    forEachVariable(syntax, [&](const Term& variable) { all = all && test(variable); });
    return all;
}

inline bool isArithmetic(const Term& term) {
    return !term.operands.empty();
}

inline const Formula& atomOf(const Formula& head) {
    const Formula* part = &head;
    while (part->kind != Formula::Kind::Atom) {
        part = &part->operands.front();
    }
    return *part;
}

inline std::string signatureText(const std::string& name, std::size_t arity) {
    return name + '/' + std::to_string(arity);
}

/// For errors.
inline std::string describe(const Rule& rule) {
    if (!rule.head) {
        return "a constraint";
    }
    const Formula& atom = atomOf(*rule.head);
    return "the rule for " + signatureText(atom.name, atom.terms.size());
}

}  // namespace starql::algebra::lowering::lars
