#include "algebra/starql/formula.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "base/overloaded.hpp"

namespace starql::algebra::lowering {
namespace {

template <typename E, typename Visit>
void forEachOperand(E& expression, const Visit& visit) {
    visit(expression);
    for (auto& operand : expression.operands) {
        forEachOperand(operand, visit);
    }
}

/// Calls `visit` on each variable and each constant of a leaf, const or not.
template <typename F, typename OnVariable, typename OnTerm>
void forEachArgument(F& leaf, const OnVariable& onVariable, const OnTerm& onTerm) {
    const auto optional = [&](auto& variable) {
        if (variable) {
            onVariable(*variable);
        }
    };
    if (auto* pattern = leaf.template as<Pattern>()) {
        for (auto& triple : pattern->triples) {
            for (auto* place : {&triple.subject, &triple.predicate, &triple.object}) {
                match(*place, onVariable, onTerm);
            }
        }
        optional(pattern->state);
        std::ranges::for_each(pattern->unnamed, onVariable);
    } else if (auto* states = leaf.template as<States>()) {
        onVariable(states->state);
        optional(states->position);
    } else if (auto* filter = leaf.template as<Filter>()) {
        forEachOperand(filter->condition, [&](auto& operand) {
            if (operand.function == Function::Variable) {
                onVariable(operand.variable);
            } else {
                onTerm(operand.constant);
            }
        });
    }
}

template <typename T>
void append(std::vector<T>& target, std::vector<T>& source) {
    std::ranges::move(source, std::back_inserter(target));
}

/// Sets the free variables, from those of the parts.
Formula closed(Formula formula) {
    if (formula.parts.size() > maxParts) {
        throw Error(ErrorCode::LimitExceeded, "more than {} conditions are joined by {}", maxParts,
                    formula.connective == Connective::Or ? "OR" : "AND")
            .at(formula.span);
    }
    VariableSet free = variablesOfLeaf(formula);
    for (const Formula& part : formula.parts) {
        checkInterrupt();
        free = std::move(free) | part.free;
    }
    const auto* pattern = formula.as<Pattern>();
    const std::vector<Variable>& own = pattern != nullptr ? pattern->unnamed : formula.variables;
    formula.free = free - VariableSet(own.begin(), own.end());
    return formula;
}

Formula alone(Formula part) {
    const Span span = part.span;
    return closed(compound(Connective::And, span, closed(std::move(part))));
}

Formula absent(Formula conjunction) {
    const Span span = conjunction.span;
    return alone(compound(Connective::Not, span, std::move(conjunction)));
}

class Normaliser {
public:
    explicit Normaliser(const Scope& scope) : scope_(&scope) {}

    /// The normal form of `formula`, or of its negation.
    Formula operator()(Formula formula, bool negated) const {
        checkInterrupt();
        switch (formula.connective) {
        case Connective::Leaf: return leaf(std::move(formula), negated);
        case Connective::Not: return (*this)(std::move(formula.parts[0]), !negated);
        case Connective::Forall: return quantified(std::move(formula), true, !negated);
        case Connective::Implies:
        case Connective::Or: return connected(std::move(formula), negated, negated);
        case Connective::And:
        case Connective::Exists: break;
        }
        return formula.variables.empty() ? connected(std::move(formula), negated, !negated)
                                         : quantified(std::move(formula), false, negated);
    }

private:
    static Formula leaf(Formula formula, bool negated) {
        if (auto* filter = formula.as<Filter>(); filter != nullptr && negated) {
            filter->condition = call(Function::Not, {std::move(filter->condition)});
            negated = false;
        }
        return negated ? absent(alone(std::move(formula))) : alone(std::move(formula));
    }

    [[nodiscard]] std::vector<Formula> partsOf(Formula& formula, bool negated) const {
        std::vector<Formula> parts;
        for (Formula& part : formula.parts) {
            const bool premise = formula.connective == Connective::Implies && parts.empty();
            parts.push_back((*this)(std::move(part), negated != premise));
        }
        return parts;
    }

    [[nodiscard]] Formula connected(Formula formula, bool negated, bool conjunctive) const {
        std::vector<Formula> parts = partsOf(formula, negated);
        return conjunctive ? conjoin(std::move(parts), {}, formula.span)
                           : alone(disjoin(std::move(parts), formula.span));
    }

    /// `[NOT] EXISTS variables ([NOT] body)`.
    [[nodiscard]] Formula quantified(Formula formula, bool bodyNegated, bool negated) const {
        std::vector<Formula> parts = partsOf(formula, bodyNegated);
        std::vector<Variable> variables = formula.variables;
        for (const Variable variable : formula.variables) {
            const Scope::Entry& entry = (*scope_)[variable];
            if (entry.index) {
                parts.push_back(alone(leafOf(States{variable, entry.position}, entry.span)));
            }
            if (entry.position) {
                variables.push_back(*entry.position);
            }
        }
        Formula exists = conjoin(std::move(parts), std::move(variables), formula.span);
        if (!negated) {
            return exists;
        }
        Formula none = absent(std::move(exists));
        none.parts[0].universal = bodyNegated;
        return none;
    }

    const Scope* scope_;
};

}  // namespace

Formula leafOf(Operation leaf, Span span) {
    return {.connective = Connective::Leaf, .leaf = std::move(leaf), .span = span};
}

VariableSet variablesOfLeaf(const Formula& leaf) {
    VariableSet variables;
    forEachArgument(
        leaf, [&](Variable variable) { variables.insert(variable); }, [](const rdf::Term&) {});
    return variables;
}

Formula normalise(Formula formula, const Scope& scope) {
    return Normaliser(scope)(std::move(formula), false);
}

Formula conjoin(std::vector<Formula> parts, std::vector<Variable> variables, Span span) {
    Formula conjunction{.variables = std::move(variables), .span = span};
    for (Formula& part : parts) {
        append(conjunction.parts, part.parts);
        append(conjunction.variables, part.variables);
    }
    return closed(std::move(conjunction));
}

Formula disjoin(std::vector<Formula> parts, Span span) {
    Formula disjunction{.connective = Connective::Or, .span = span};
    for (Formula& part : parts) {
        if (part.variables.empty() && part.parts.size() == 1 &&
            part.parts[0].connective == Connective::Or) {
            append(disjunction.parts, part.parts[0].parts);
        } else {
            disjunction.parts.push_back(std::move(part));
        }
    }
    return closed(std::move(disjunction));
}

Formula freshCopy(const Formula& formula, Scope& scope) {
    std::map<Variable, Variable> copies;
    const auto rename = [&](Variable& variable) {
        if (!formula.free.contains(variable)) {
            const auto [copy, isNew] = copies.try_emplace(variable);
            variable = isNew ? copy->second = scope.add(scope[variable]) : copy->second;
        }
    };
    const auto pay = [&](const rdf::Term& term) {
        scope.allowance().spend(term.text.size() + term.datatype.size(), formula.span);
    };
    Formula result = formula;
    forEachPart(result, [&](Formula& part) {
        scope.allowance().spend(sizeof(Formula), formula.span);
        forEachArgument(part, rename, pay);
        std::ranges::for_each(part.variables, rename);
        std::vector<Variable> free(part.free.begin(), part.free.end());
        std::ranges::for_each(free, rename);
        part.free = VariableSet(free.begin(), free.end());
    });
    return result;
}

std::optional<Expression> asExpression(const Formula& formula) {
    if (const auto* filter = formula.as<Filter>()) {
        return filter->condition;
    }
    const bool conjunctive = formula.connective == Connective::And;
    if ((!conjunctive && formula.connective != Connective::Or) || !formula.variables.empty()) {
        return std::nullopt;
    }
    std::vector<Expression> operands;
    for (const Formula& part : formula.parts) {
        std::optional<Expression> operand = asExpression(part);
        if (!operand) {
            return std::nullopt;
        }
        operands.push_back(std::move(*operand));
    }
    return operands.size() == 1
               ? std::move(operands.front())
               : call(conjunctive ? Function::And : Function::Or, std::move(operands));
}

}  // namespace starql::algebra::lowering
