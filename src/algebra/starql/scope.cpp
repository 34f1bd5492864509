#include "algebra/starql/scope.hpp"

#include <algorithm>

#include "algebra/starql/macros.hpp"
#include "rdf/xsd.hpp"

namespace starql::algebra::lowering {
namespace {

bool isZero(const Expression& expression) {
    return expression.function == Function::Constant &&
           expression.constant.datatype == rdf::xsd::integer &&
           rdf::parseInteger(expression.constant.text) == 0;
}

}  // namespace

Variable Scope::add(Entry entry) {
    if (entries_.size() == maxVariables) {
        throw Error(ErrorCode::LimitExceeded, "query has more than {} variables", maxVariables)
            .at(entry.span);
    }
    allowance_->spend(entry.name.size(), entry.span);
    const Variable variable = names_->add(std::string(writtenName(entry.name)));
    entries_.push_back(std::move(entry));
    return variable;
}

rdf::Argument Scope::lookUp(const Tree& name) {
    if (const auto found = quantified_.find(name.text);
        found != quantified_.end() && !found->second.empty()) {
        return found->second.back();
    }
    if (const auto found = parameters_->values->find(name.text);
        found != parameters_->values->end()) {
        const rdf::Term& value = found->second;
        allowance_->spend(value.text.size() + value.datatype.size(), name.span);
        parameters_->unused.erase(name.text);
        return value;
    }
    const auto [found, isNew] = undeclared_.try_emplace(name.text);
    if (isNew) {
        found->second = add({.name = name.text, .span = name.span, .origin = Origin::Undeclared});
    }
    return found->second;
}

Variable Scope::declare(const Tree& name, Origin quantifier) {
    const Variable variable = add({.name = name.text, .span = name.span, .origin = quantifier});
    quantified_[name.text].push_back(variable);
    return variable;
}

void Scope::retire(const std::vector<Variable>& variables) {
    for (const Variable variable : variables) {
        quantified_[entry(variable).name].pop_back();
    }
}

void Scope::useAsIndex(Variable variable, Span use) {
    if (entry(variable).origin == Origin::Undeclared) {
        throw Error(ErrorCode::InvalidValue, "index {} is not quantified", spell(variable))
            .hint(
                fmt::format("Put the condition inside EXISTS {} IN seq ( ... ).", spell(variable)))
            .at(use);
    }
    entry(variable).index = true;
    checkSort(variable, use);
}

void Scope::useInTriple(Variable variable, Span use) {
    entry(variable).inTriple = true;
    checkSort(variable, use);
}

void Scope::checkSort(Variable variable, Span use) const {
    if ((*this)[variable].index && (*this)[variable].inTriple) {
        throw Error(ErrorCode::InvalidValue, "variable {} is used both as an index and as a value",
                    spell(variable))
            .hint("Indexes are listed before IN, and values after the name of the sequence.")
            .at(use);
    }
}

std::optional<Variable> Scope::findIndex(const Tree& name, const VariableSet& candidates) const {
    std::optional<Variable> found;
    if (undeclared_.contains(name.text) || parameters_->values->contains(name.text)) {
        return found;
    }
    for (const Variable candidate : candidates) {
        if (!(*this)[candidate].index || (*this)[candidate].name != name.text) {
            continue;
        }
        if (found) {
            throw Error(ErrorCode::InvalidValue, "index {} is ambiguous", spell(candidate))
                .hint("More than one EXISTS declares it. Rename one of them.")
                .at(name.span);
        }
        found = candidate;
    }
    return found;
}

bool Scope::hasQuantified(const std::string& name) const {
    return quantified_.contains(name);
}

bool Scope::isIndex(const Expression& expression) const {
    return expression.function == Function::Variable && (*this)[expression.variable].index;
}

Variable Scope::positionOf(Variable index) {
    if (!entry(index).position) {
        const Variable position =
            add({.name = fmt::format("{}_position", (*names_)[index]), .span = entry(index).span});
        entry(index).position = position;
    }
    return *entry(index).position;
}

void Scope::usePositions(Expression& expression) {
    checkInterrupt();
    std::vector<Expression>& operands = expression.operands;
    const auto plainIndex = [this](const Expression& operand) { return isIndex(operand); };
    if (expression.function == Function::TimeOf ||
        (isComparison(expression.function) && std::ranges::all_of(operands, plainIndex))) {
        return;
    }
    if (expression.function == Function::Equal && std::ranges::any_of(operands, isZero)) {
        if (const auto index = std::ranges::find_if(operands, plainIndex);
            index != operands.end()) {
            throw Error(ErrorCode::Syntax, "index {} is never 0", spell(index->variable))
                .hint("States count from 1.")
                .at(entry(index->variable).span);
        }
    }
    if (isIndex(expression)) {
        expression.variable = positionOf(expression.variable);
    }
    for (Expression& operand : operands) {
        usePositions(operand);
    }
}

Variable Scope::lastPosition(Span use) {
    if (!lastPosition_) {
        lastPosition_ = add({.name = "max", .span = use});
    }
    return *lastPosition_;
}

Variable Scope::pulse(Span use) {
    if (!pulse_) {
        pulse_ = add({.name = "now", .span = use});
    }
    return *pulse_;
}

VariableSet Scope::given() const {
    VariableSet variables;
    for (const std::optional<Variable>& variable : {lastPosition_, pulse_}) {
        if (variable) {
            variables.insert(*variable);
        }
    }
    return variables;
}

}  // namespace starql::algebra::lowering
