#include "algebra/unfolding/pushdown.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "algebra/unfolding/selection.hpp"
#include "base/indexes.hpp"
#include "base/interrupt.hpp"
#include "rdf/vocabulary.hpp"
#include "sql/comparison.hpp"
#include "sql/constant.hpp"
#include "sql/print.hpp"

namespace starql::algebra::unfolding {
namespace {

using sql::Comparator;

constexpr std::size_t maxListedValues = 64;

/// An SQL condition. Empty if it is true, and none if it is false.
using Implied = std::optional<std::string>;

Implied anything() {
    return std::string();
}

Implied both(const Implied& left, const Implied& right) {
    if (!left || !right) {
        return std::nullopt;
    }
    return left->empty() || right->empty() ? *left + *right
                                           : sql::conjunction(std::array{*left, *right});
}

Implied either(const std::vector<Implied>& alternatives) {
    std::vector<std::string> possible;
    for (const Implied& alternative : alternatives) {
        if (alternative == anything()) {
            return alternative;
        }
        if (alternative) {
            possible.push_back(*alternative);
        }
    }
    if (possible.empty()) {
        return std::nullopt;
    }
    return possible.size() == 1 ? possible.front() : sql::disjunction(possible);
}

Comparator comparatorOf(Function function) {
    switch (function) {
    case Function::Less: return Comparator::Less;
    case Function::LessOrEqual: return Comparator::LessOrEqual;
    case Function::Greater: return Comparator::Greater;
    case Function::GreaterOrEqual: return Comparator::GreaterOrEqual;
    case Function::NotEqual: return Comparator::NotEqual;
    default: return Comparator::Equal;
    }
}

/// Every database can hold such a text.
bool isAscii(std::string_view text) {
    return std::ranges::all_of(text,
                               [](char byte) { return static_cast<unsigned char>(byte) < 0x80; });
}

/// Whether no other term has its value.
bool equalsOnlyItself(const rdf::Term& term) {
    return term.kind != rdf::TermKind::Literal || term.datatype == rdf::xsd::string ||
           !term.language.empty();
}

class Pushdown {
public:
    Pushdown(const Branch& branch, const Component& component)
        : branch_(&branch), component_(&component) {}

    [[nodiscard]] Implied of(const Expression& condition, bool negated) const {
        checkInterrupt();
        switch (condition.function) {
        case Function::Not: return of(condition.operands.front(), !negated);
        case Function::And: return negated ? ofAny(condition, negated) : ofAll(condition, negated);
        case Function::Or: return negated ? ofAll(condition, negated) : ofAny(condition, negated);
        case Function::SameTerm: return negated ? anything() : ofComparison(condition, false);
        default:
            return isComparison(condition.function) ? ofComparison(condition, negated) : anything();
        }
    }

    /// Of the equation's term being `term`.
    [[nodiscard]] Implied ofTerm(const Equation& equation, const rdf::Term& term) const {
        const auto readings = equation.shape->readingsOf(term);
        if (!readings) {
            return anything();
        }
        std::vector<Implied> alternatives;
        for (const std::vector<std::string>& values : *readings) {
            Implied& all = alternatives.emplace_back(anything());
            for (std::size_t i = 0; i < values.size(); ++i) {
                all = both(all, ofLexicalForm(equation.operands[i], values[i]));
            }
        }
        return either(alternatives);
    }

    /// Of a variable having one of the terms in a column of `values`.
    [[nodiscard]] Implied ofMembership(const Values& values, std::size_t column) const {
        const auto equation = std::ranges::find(
            branch_->equations, rdf::Argument(values.variables[column]), &Equation::argument);
        if (equation == branch_->equations.end() || values.rows.size() > maxListedValues) {
            return anything();
        }
        std::vector<Implied> alternatives;
        alternatives.reserve(values.rows.size());
        for (const std::vector<rdf::Term>& row : values.rows) {
            alternatives.push_back(isAscii(row[column].text) ? ofTerm(*equation, row[column])
                                                             : anything());
        }
        return either(alternatives);
    }

private:
    [[nodiscard]] Implied ofAll(const Expression& connective, bool negated) const {
        Implied all = anything();
        for (const Expression& operand : connective.operands) {
            all = both(all, of(operand, negated));
        }
        return all;
    }

    [[nodiscard]] Implied ofAny(const Expression& connective, bool negated) const {
        std::vector<Implied> alternatives;
        alternatives.reserve(connective.operands.size());
        for (const Expression& operand : connective.operands) {
            alternatives.push_back(of(operand, negated));
        }
        return either(alternatives);
    }

    [[nodiscard]] Implied ofComparison(const Expression& comparison, bool negated) const {
        const bool mirrored = comparison.operands[0].function != Function::Variable;
        const Expression& subject = comparison.operands[mirrored ? 1 : 0];
        const Expression& other = comparison.operands[mirrored ? 0 : 1];
        if (subject.function != Function::Variable) {
            return anything();
        }
        const bool ofTerms =
            other.function == Function::Constant && !negated &&
            (comparison.function == Function::SameTerm ||
             (comparison.function == Function::Equal && equalsOnlyItself(other.constant)));
        const Function asked = negated ? complementOf(comparison.function) : comparison.function;
        const Comparator comparator = comparatorOf(mirrored ? converseOf(asked) : asked);
        Implied all = anything();
        for (const Equation& equation : branch_->equations) {
            if (equation.argument == rdf::Argument(subject.variable)) {
                all = both(all, ofTerms
                                    ? ofTerm(equation, other.constant)
                                    : ofValues(equation, comparator, other, negated).value_or(""));
            }
        }
        return all;
    }

    /// Nothing if no condition is known.
    [[nodiscard]] std::optional<std::string> ofValues(const Equation& equation,
                                                      Comparator comparator,
                                                      const Expression& other, bool negated) const {
        const auto left = literalsOf(equation);
        if (left && other.function == Function::Constant) {
            return sql::impliedBy(*left, comparator, other.constant, negated);
        }
        const auto partner = std::ranges::find(branch_->equations, rdf::Argument(other.variable),
                                               &Equation::argument);
        if (!left || other.function != Function::Variable || partner == branch_->equations.end()) {
            return std::nullopt;
        }
        const auto right = literalsOf(*partner);
        return right ? sql::impliedBy(*left, comparator, *right) : std::nullopt;
    }

    [[nodiscard]] Implied ofLexicalForm(const Operand& operand, std::string_view lexical) const {
        const auto natural = literalsOf(operand, mapping::naturalDatatype(operand.type));
        if (!natural) {
            return anything();
        }
        if (!takesConstants(natural->column)) {
            return sql::impliedByLexicalForm(*natural, lexical).value_or("");
        }
        const auto constant = constantFor(natural->column, lexical);
        return constant ? Implied(sql::equals(natural->sql, *constant)) : std::nullopt;
    }

    [[nodiscard]] std::optional<sql::Literals> literalsOf(const Equation& equation) const {
        return equation.shape->isColumn()
                   ? literalsOf(equation.operands.front(), equation.shape->datatype())
                   : std::nullopt;
    }

    /// A value that is computed for all rows of its table cannot fail in a row that its source
    /// would have left out.
    [[nodiscard]] bool isComputedForAllRows() const {
        const std::vector<Slot>& slots = branch_->aliases.front().slots;
        return branch_->aliases.size() == 1 && branch_->conditions.empty() &&
               branch_->stamps.empty() &&
               std::set(slots.begin(), slots.end()).size() == slots.size();
    }

    /// Of the operand, or of a column of the component that is joined to it.
    [[nodiscard]] std::optional<sql::Literals> literalsOf(const Operand& operand,
                                                          std::string_view datatype) const {
        const auto column = operand.column();
        if (!column) {
            return isComputedForAllRows()
                       ? std::optional(sql::Literals{fieldOf(*branch_, *component_, operand).sql,
                                                     {.type = operand.type},
                                                     rdf::datatypeOf(datatype)})
                       : std::nullopt;
        }
        for (const std::size_t alias : *component_) {
            const std::vector<Slot>& slots = branch_->aliases[alias].slots;
            const auto found = std::ranges::find(slots, branch_->slotOf(*column));
            if (found != slots.end()) {
                const sql::ColumnRef own{alias, static_cast<std::size_t>(found - slots.begin())};
                return sql::Literals{fieldOf(*branch_, *component_, {plainColumn(own)}).sql,
                                     branch_->columnAt(own), rdf::datatypeOf(datatype)};
            }
        }
        return std::nullopt;
    }

    const Branch* branch_;
    const Component* component_;
};

}  // namespace

bool isAscii(const Expression& filter) {
    return isAscii(filter.constant.text) &&
           std::ranges::all_of(filter.operands,
                               [](const Expression& operand) { return isAscii(operand); });
}

bool contradicts(const Branch& branch, const Filters& filters) {
    const Component everything = indexesBelow(branch.aliases.size());
    const Pushdown pushdown(branch, everything);
    return std::ranges::any_of(
        filters, [&](const Expression* filter) { return !pushdown.of(*filter, false); });
}

std::vector<std::string> prefiltersOf(const Branch& branch, const Component& component,
                                      const Filters& filters) {
    const Pushdown pushdown(branch, component);
    std::vector<std::string> conditions;
    const auto add = [&](const Implied& implied) {
        const std::string condition = implied.value_or("false");
        if (!condition.empty() && std::ranges::count(conditions, condition) == 0) {
            conditions.push_back(condition);
        }
    };
    for (const Equation& equation : branch.equations) {
        if (const auto* constant = std::get_if<rdf::Term>(&equation.argument)) {
            add(pushdown.ofTerm(equation, *constant));
        }
    }
    for (const auto& facts : branch.facts) {
        const auto* values = std::get_if<Values>(facts.get());
        for (std::size_t column = 0; values != nullptr && column < values->variables.size();
             ++column) {
            add(pushdown.ofMembership(*values, column));
        }
    }
    for (const Expression* filter : filters) {
        add(pushdown.of(*filter, false));
    }
    return conditions;
}

}  // namespace starql::algebra::unfolding
