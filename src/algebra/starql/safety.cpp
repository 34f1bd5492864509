#include "algebra/starql/safety.hpp"

#include <map>

namespace starql::algebra::lowering {
namespace {

VariableSet ownVariables(const Formula& formula) {
    return {formula.variables.begin(), formula.variables.end()};
}

/// The least fixed point of the rules. Whole passes are repeated, because iterating within each
/// conjunction would take time exponential in the nesting.
class Restriction {
public:
    Restriction(const Formula& formula, const VariableSet& given, RestrictedBy means)
        : means_(means) {
        do {
            grown_ = false;
            result_ = pass(formula, given);
        } while (grown_);
    }

    [[nodiscard]] const VariableSet& result() const { return result_; }

    /// Its own variables included.
    [[nodiscard]] const VariableSet& within(const Formula& conjunction) const {
        return conjunctions_.at(&conjunction);
    }

private:
    VariableSet pass(const Formula& formula, const VariableSet& given) {
        checkInterrupt();
        switch (formula.connective) {
        case Connective::And: return passOverAnd(formula, given);
        case Connective::Or: return passOverOr(formula, given);
        case Connective::Not: pass(formula.parts[0], given); return {};
        default: return passOverLeaf(formula, given);
        }
    }

    VariableSet passOverAnd(const Formula& formula, const VariableSet& given) {
        VariableSet& found = conjunctions_[&formula];
        VariableSet known = (given & formula.free) | found;
        for (const Formula& part : formula.parts) {
            for (const Variable variable : pass(part, known)) {
                found.insert(variable);
                grown_ = known.insert(variable).second || grown_;
            }
        }
        return found & formula.free;
    }

    VariableSet passOverOr(const Formula& formula, const VariableSet& given) {
        VariableSet common = formula.free;
        for (const Formula& part : formula.parts) {
            common = common & pass(part, given);
        }
        return common;
    }

    [[nodiscard]] VariableSet passOverLeaf(const Formula& leaf, const VariableSet& given) const {
        if (leaf.as<Filter>() == nullptr) {
            return leaf.free;
        }
        const std::optional<Bind> assignment = assignmentOf(leaf, given);
        return assignment && means_ == RestrictedBy::PatternsAndEqualities
                   ? VariableSet{assignment->variable}
                   : VariableSet{};
    }

    RestrictedBy means_;
    std::map<const Formula*, VariableSet> conjunctions_;
    VariableSet result_;
    bool grown_ = false;
};

std::string hintFor(Variable variable, const Scope& scope) {
    const Scope::Entry& entry = scope[variable];
    const std::string name = scope.spell(variable);
    if (entry.origin == Origin::Forall) {
        return fmt::format(
            "Say which values it ranges over: FORALL ... ( IF GRAPH i {{ ... {} }} THEN ... ).",
            name);
    }
    if (entry.origin == Origin::Undeclared && scope.hasQuantified(entry.name)) {
        return fmt::format(
            "The {0} that a quantifier lists is another variable, and is not visible outside it. "
            "To select the values that an EXISTS finds, take {0} out of its list.",
            name);
    }
    return fmt::format(
        "{} must occur in WHERE or in a GRAPH block that is not negated, on both sides of any OR, "
        "or be given a value by = or by a parameter.",
        name);
}

void checkRestricted(const VariableSet& missing, const Scope& scope) {
    if (!missing.empty()) {
        const Variable variable = *missing.begin();
        throw Error(ErrorCode::InvalidValue, "query is unsafe: nothing restricts variable {}",
                    scope.spell(variable))
            .hint(hintFor(variable, scope))
            .at(scope[variable].span);
    }
}

}  // namespace

VariableSet restricted(const Formula& formula, const VariableSet& given, RestrictedBy means) {
    return Restriction(formula, given, means).result() - given;
}

std::optional<Bind> assignmentOf(const Formula& formula, const VariableSet& given) {
    const auto* filter = formula.as<Filter>();
    if (filter == nullptr || filter->condition.function != Function::Equal) {
        return std::nullopt;
    }
    for (std::size_t side = 0; side < 2; ++side) {
        const Expression& target = filter->condition.operands[side];
        const Expression& value = filter->condition.operands[1 - side];
        if (target.function == Function::Variable && !given.contains(target.variable) &&
            within(variablesOf(value), given)) {
            return Bind{target.variable, value};
        }
    }
    return std::nullopt;
}

void checkSafety(const Formula& body, const VariableSet& given, const VariableSet& wanted,
                 const Scope& scope) {
    const Restriction restriction(body, given, RestrictedBy::PatternsAndEqualities);
    checkRestricted(wanted - restriction.result(), scope);
    forEachPart(body, [&](const Formula& part) {
        if (part.connective == Connective::And) {
            checkRestricted(ownVariables(part) - restriction.within(part), scope);
        }
    });
}

}  // namespace starql::algebra::lowering
