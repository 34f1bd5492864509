#include "algebra/lars/safety.hpp"

#include <map>
#include <set>

#include "algebra/lars/occurrences.hpp"

namespace starql::algebra::lowering::lars {
namespace {

using Names = std::set<std::string>;
using Counts = std::map<std::string, std::size_t>;
using Is = Formula::Kind;

void count(const Formula& formula, Counts& counts) {
    forEachVariable(formula, [&](const Term& variable) { ++counts[variable.text]; });
}

void bindIfAlone(const Term& term, Names& bound) {
    if (term.kind == Term::Kind::Variable) {
        bound.insert(term.text);
    }
}

/// Each function that returns false leaves `bound` in no particular state.
class Orderer {
public:
    /// `occurrences` counts the variables of the whole rule. Under a box it is empty.
    Orderer(Counts occurrences, Allowance& allowance)
        : occurrences_(std::move(occurrences)), allowance_(&allowance) {}

    /// The variable for want of which the last attempt failed.
    [[nodiscard]] const Term& missing() const { return missing_; }

    template <typename Syntax>
    bool has(const Syntax& syntax, const Names& bound) {
        return allVariables(syntax, [&](const Term& variable) { return hasOne(variable, bound); });
    }

    bool order(Formula& formula, Names& bound) {
        allowance_->spend(0, formula.span);
        const std::vector<Term>& terms = formula.terms;
        switch (formula.kind) {
        case Is::Atom: return bindAll(terms, bound);
        case Is::Equal: return bindEither(terms.front(), terms.back(), bound);
        case Is::NotEqual:
        case Is::Less:
        case Is::LessOrEqual: return has(formula, bound);
        case Is::And: return orderConjuncts(formula.operands, bound);
        case Is::Or: return orderSides(formula, bound);
        case Is::Not: return has(formula, bound) && order(formula.operands.front(), bound);
        case Is::At:
        case Is::Maximal:
            if (!bindAll(terms, bound)) {
                return false;
            }
            break;
        case Is::Window:
            if (!hasAll(terms, bound)) {
                return false;
            }
            break;
        case Is::Diamond:
        case Is::Box:
        case Is::Reset: break;
        }
        if (formula.kind != Is::Box && formula.kind != Is::Maximal) {
            return order(formula.operands.front(), bound);
        }
        Counts outside = std::exchange(occurrences_, {});
        const bool safe = order(formula.operands.front(), bound);
        occurrences_ = std::move(outside);
        return safe;
    }

private:
    bool hasOne(const Term& variable, const Names& bound) {
        if (!bound.contains(variable.text)) {
            missing_ = variable;
        }
        return bound.contains(variable.text);
    }

    bool hasAll(const std::vector<Term>& terms, const Names& bound) {
        return std::ranges::all_of(terms, [&](const Term& term) { return has(term, bound); });
    }

    bool bindAll(const std::vector<Term>& terms, Names& bound) {
        for (const Term& term : terms) {
            bindIfAlone(term, bound);
        }
        return hasAll(terms, bound);
    }

    bool bindEither(const Term& left, const Term& right, Names& bound) {
        if (has(left, bound)) {
            bindIfAlone(right, bound);
        } else if (has(right, bound)) {
            bindIfAlone(left, bound);
        }
        return has(right, bound) && has(left, bound);
    }

    /// Atoms come first, since one can tell the time that would otherwise be enumerated.
    bool orderConjuncts(std::vector<Formula>& conjuncts, Names& bound) {
        std::ranges::stable_partition(conjuncts,
                                      [](const Formula& each) { return each.kind == Is::Atom; });
        for (auto next = conjuncts.begin(); next != conjuncts.end(); ++next) {
            auto ready = next;
            std::optional<Term> firstMissing;
            Names after = bound;
            while (!order(*ready, after)) {
                firstMissing = firstMissing.value_or(missing_);
                if (++ready == conjuncts.end()) {
                    missing_ = *firstMissing;
                    return false;
                }
                after = bound;
            }
            std::rotate(next, ready, ready + 1);
            bound = std::move(after);
        }
        return true;
    }

    bool orderSides(Formula& disjunction, Names& bound) {
        Counts sides;
        for (Formula& side : disjunction.operands) {
            Names after = bound;
            if (!order(side, after)) {
                return false;
            }
            for (const std::string& name : after) {
                ++sides[name];
            }
        }
        for (const auto& [name, binding] : sides) {
            if (binding == disjunction.operands.size()) {
                bound.insert(name);
            }
        }
        Counts inside;
        count(disjunction, inside);
        return allVariables(disjunction, [&](const Term& variable) {
            const auto everywhere = occurrences_.find(variable.text);
            return (everywhere != occurrences_.end() &&
                    everywhere->second == inside[variable.text]) ||
                   hasOne(variable, bound);
        });
    }

    Counts occurrences_;
    Allowance* allowance_;
    Term missing_;
};

}  // namespace

void orderSafely(Rule& rule, Allowance& allowance) {
    Counts occurrences;
    count(rule.body, occurrences);
    if (rule.head) {
        count(*rule.head, occurrences);
    }
    Orderer orderer(std::move(occurrences), allowance);
    Names bound;
    if (!orderer.order(rule.body, bound) || (rule.head && !orderer.has(*rule.head, bound))) {
        throw Error(ErrorCode::InvalidValue, "variable \"{}\" is unsafe in {}",
                    orderer.missing().text, describe(rule))
            .detail("Nothing in the body binds it before it is needed.")
            .hint(R"(Bind it by an atom outside "not", or write _ for "some value".)")
            .at(orderer.missing().span);
    }
}

std::optional<Formula> orderedAlone(Formula operand, Allowance& allowance) {
    Names bound;
    if (!Orderer({}, allowance).order(operand, bound)) {
        return std::nullopt;
    }
    return operand;
}

}  // namespace starql::algebra::lowering::lars
