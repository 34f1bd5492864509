// First-order formulas over the leaves of the algebra, and their normal form.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "algebra/node.hpp"
#include "algebra/starql/scope.hpp"

namespace starql::algebra::lowering {

enum class Connective : std::uint8_t { Leaf, And, Or, Not, Implies, Exists, Forall };

/// In normal form a formula is an `And` of leaves, `Or`s and `Not`s, whose own parts are in normal
/// form. Each index then has a `States` leaf in the `And` that binds it.
struct Formula {
    Connective connective = Connective::And;
    Operation leaf;  ///< A `Pattern`, a `Filter` or a `States`.
    std::vector<Formula> parts;
    /// What a quantifier binds. An `And` binds its variables existentially.
    std::vector<Variable> variables;
    VariableSet free;  ///< Set in normal form only.
    Span span;
    bool universal = false;  ///< Of a `Not` in normal form: it was written as FORALL.

    template <typename T>
    [[nodiscard]] const T* as() const {
        return connective == Connective::Leaf ? std::get_if<T>(&leaf) : nullptr;
    }
    template <typename T>
    T* as() {
        return connective == Connective::Leaf ? std::get_if<T>(&leaf) : nullptr;
    }
};

/// The most parts of one conjunction or disjunction.
constexpr std::size_t maxParts = 1000;

Formula leafOf(Operation leaf, Span span);

template <typename... Parts>
Formula compound(Connective connective, Span span, Parts... parts) {
    Formula formula{.connective = connective, .span = span};
    (formula.parts.push_back(std::move(parts)), ...);
    return formula;
}

/// Calls `visit` on the formula and on all that it is made of, outer ones first.
template <typename F, typename Visit>
void forEachPart(F& formula, const Visit& visit) {
    checkInterrupt();
    visit(formula);
    for (auto& part : formula.parts) {
        forEachPart(part, visit);
    }
}

/// All that occur in a leaf, a pattern's state and unnamed variables included.
VariableSet variablesOfLeaf(const Formula& leaf);

/// Pushes negation in to the leaves and quantifiers, and flattens what it can.
Formula normalise(Formula formula, const Scope& scope);

/// The normal form of a conjunction, or the `Or`, of parts in normal form.
Formula conjoin(std::vector<Formula> parts, std::vector<Variable> variables, Span span);
Formula disjoin(std::vector<Formula> parts, Span span);

/// A copy of a normal form in which every variable that is not free is new.
Formula freshCopy(const Formula& formula, Scope& scope);

/// The expression for a normal form, or for one of its parts, that only compares.
std::optional<Expression> asExpression(const Formula& formula);

}  // namespace starql::algebra::lowering
