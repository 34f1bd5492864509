#include "engine/evaluator.hpp"

#include <initializer_list>

#include <boost/container/small_vector.hpp>

#include "base/error.hpp"
#include "engine/arithmetic.hpp"
#include "engine/functions/call.hpp"
#include "engine/functions/text.hpp"

namespace starql::engine {
namespace {

using algebra::Function;

constexpr unsigned setOf(std::initializer_list<Comparison> outcomes) {
    unsigned set = 0;
    for (const Comparison outcome : outcomes) {
        set |= 1U << static_cast<unsigned>(outcome);
    }
    return set;
}

/// Empty for a function that is no comparison.
unsigned outcomesThatSatisfy(Function function) {
    using enum Comparison;
    switch (function) {
    case Function::Equal: return setOf({Equal, EqualInUtc, Same});
    case Function::NotEqual: return setOf({Less, Greater, Unordered, Different, Incomparable});
    case Function::Less: return setOf({Less});
    case Function::LessOrEqual: return setOf({Less, Equal, EqualInUtc});
    case Function::Greater: return setOf({Greater});
    case Function::GreaterOrEqual: return setOf({Greater, Equal, EqualInUtc});
    default: return 0;
    }
}

unsigned outcomesThatAreErrors(Function function) {
    using enum Comparison;
    return function == Function::Equal || function == Function::NotEqual
               ? setOf({Incomparable, Failed, EqualInUtc})
               : setOf({Incomparable, Failed, Same, Different});
}

}  // namespace

Evaluator::Evaluator(const algebra::Expression& expression, std::span<const std::size_t> widths,
                     TermPool& pool)
    : function_(expression.function), logic_(expression.logic), pool_(&pool) {
    operands_.reserve(expression.operands.size());
    for (const algebra::Expression& operand : expression.operands) {
        operands_.emplace_back(operand, widths, pool);
    }
    if (function_ == Function::Constant) {
        constant_ = pool.fromTerm(expression.constant);
    } else if (function_ == Function::Variable) {
        locate(static_cast<std::size_t>(expression.variable), widths);
    } else if (function_ == Function::Library) {
        call_ = std::make_shared<Call>(expression, pool);
    } else if (function_ == Function::InDatatypes) {
        for (const algebra::Expression& datatype : std::span(expression.operands).subspan(1)) {
            values_ = values_ & rdf::ValueSpace(datatype.constant.text);
        }
    } else if (const Outcomes satisfying = outcomesThatSatisfy(function_); satisfying != 0) {
        unknownOn_ = logic_ == algebra::Logic::ThreeValued ? outcomesThatAreErrors(function_) : 0;
        trueOn_ = satisfying & ~unknownOn_;
        comparesLeaves_ = operands_[0].isLeaf() && operands_[1].isLeaf();
    } else if (function_ == Function::Not && operands_[0].trueOn_ != 0) {
        // A negated comparison is one that holds for the other outcomes.
        *this = Evaluator(std::move(operands_[0]));
        trueOn_ = ~(trueOn_ | unknownOn_);
    }
}

void Evaluator::locate(std::size_t column, std::span<const std::size_t> widths) {
    for (column_ = column; row_ < widths.size(); column_ -= widths[row_++]) {
        if (column_ < widths[row_]) {
            return;
        }
    }
    throw Error(ErrorCode::Internal, "expression reads column {}, which its rows lack", column);
}

Value Evaluator::evaluate(const Value* const* rows) const {
    switch (function_) {
    case Function::Variable:
    case Function::Constant: return leaf(rows);
    case Function::Unbound: return {};
    case Function::Add: return calculate(rows, add);
    case Function::Subtract: return calculate(rows, subtract);
    case Function::Multiply: return calculate(rows, multiply);
    case Function::Divide:
        return calculate(rows, logic_ == algebra::Logic::ThreeValued ? divideAsIeee : divide);
    case Function::Abs: return absolute(operands_[0].evaluate(rows), *pool_);
    case Function::EqualityKey: return equalityKey(operands_[0].evaluate(rows));
    case Function::ScaleOf: return scaleOf(operands_[0].evaluate(rows));
    case Function::DataValue: {
        const Value term = operands_[0].evaluate(rows);
        return term.bound() ? pool_->fromTerm(rdf::canonicalValue(pool_->toTerm(term))) : term;
    }
    case Function::TimeOf: {
        const Value state = operands_[0].evaluate(rows);
        return state.kind() == Value::Kind::State ? Value::instant(state.asTime()) : Value();
    }
    case Function::If: return choose(rows);
    case Function::Coalesce: return firstBound(rows);
    case Function::Library: return invoke(rows);
    case Function::Compatible:
    case Function::Equal:
    case Function::NotEqual:
    case Function::Less:
    case Function::LessOrEqual:
    case Function::Greater:
    case Function::GreaterOrEqual:
    case Function::And:
    case Function::Or:
    case Function::Not:
    case Function::SameTerm:
    case Function::Bound:
    case Function::InDatatypes:
    case Function::IsLiteral: break;
    }
    const Truth truth = test(rows);
    return truth == Truth::Unknown ? Value() : Value::boolean(truth == Truth::True);
}

Value Evaluator::calculate(const Value* const* rows, Operation operation) const {
    Value left;
    Value right;
    return operation(operands_[0].view(rows, left), operands_[1].view(rows, right), *pool_);
}

Value Evaluator::choose(const Value* const* rows) const {
    const Truth truth = operands_[0].test(rows);
    return truth == Truth::Unknown ? Value()
                                   : operands_[truth == Truth::True ? 1 : 2].evaluate(rows);
}

Value Evaluator::firstBound(const Value* const* rows) const {
    for (const Evaluator& operand : operands_) {
        if (Value value = operand.evaluate(rows); value.bound()) {
            return value;
        }
    }
    return {};
}

Value Evaluator::invoke(const Value* const* rows) const {
    if (const RuleFunction shortcut = call_->shortcut()) {
        if (operands_.size() == 2) {
            return calculate(rows, shortcut);
        }
        Value scratch;
        const Value& only = operands_[0].view(rows, scratch);
        return shortcut(only, only, *pool_);
    }
    boost::container::small_vector<Value, 4> arguments;
    for (const Evaluator& operand : operands_) {
        arguments.push_back(operand.evaluate(rows));
    }
    return call_->apply({arguments.data(), arguments.size()});
}

Evaluator::Truth Evaluator::test(const Value* const* rows) const {
    if (trueOn_ != 0) {
        return testComparison(rows);
    }
    switch (function_) {
    case Function::And: return testConnective(rows, Truth::False);
    case Function::Or: return testConnective(rows, Truth::True);
    case Function::Not: return negation(operands_[0].test(rows));
    case Function::Bound: return truthOf(operands_[0].evaluate(rows).bound());
    case Function::Compatible: return truthOf(areCompatible(rows));
    case Function::SameTerm:
    case Function::InDatatypes:
    case Function::IsLiteral: return testTerms(rows);
    default: return effectiveTruth(evaluate(rows));
    }
}

Evaluator::Truth Evaluator::testComparison(const Value* const* rows) const {
    Value left;
    Value right;
    const Comparison outcome =
        compare(operands_[0].view(rows, left), operands_[1].view(rows, right));
    return contains(unknownOn_, outcome) ? Truth::Unknown : truthOf(contains(trueOn_, outcome));
}

Evaluator::Truth Evaluator::testConnective(const Value* const* rows, Truth decisive) const {
    Truth result = negation(decisive);
    for (const Evaluator& operand : operands_) {
        const Truth truth = operand.test(rows);
        if (truth == decisive) {
            return decisive;
        }
        if (truth == Truth::Unknown) {
            result = Truth::Unknown;
        }
    }
    return result;
}

Evaluator::Truth Evaluator::testTerms(const Value* const* rows) const {
    const Value first = operands_[0].evaluate(rows);
    const Value second = function_ == Function::SameTerm ? operands_[1].evaluate(rows) : first;
    if (!first.bound() || !second.bound()) {
        return logic_ == algebra::Logic::ThreeValued ? Truth::Unknown : Truth::False;
    }
    if (function_ == Function::InDatatypes) {
        return truthOf(values_.contains(pool_->toTerm(first)));
    }
    return truthOf(function_ == Function::SameTerm ? first == second : first.isLiteral());
}

bool Evaluator::areCompatible(const Value* const* rows) const {
    Value leftScratch;
    Value rightScratch;
    const Value& left = operands_[0].view(rows, leftScratch);
    const Value& right = operands_[1].view(rows, rightScratch);
    return left == right || !left.bound() || !right.bound();
}

Evaluator::Truth Evaluator::effectiveTruth(const Value& value) {
    const rdf::Datatype datatype = value.datatype();
    if (datatype == rdf::Datatype::Boolean) {
        return truthOf(value.meaning().isTrue());
    }
    if (isString(value)) {
        return truthOf(!textOf(value).empty());
    }
    return rdf::isNumeric(datatype) ? truthOf(isNonZero(value)) : Truth::Unknown;
}

}  // namespace starql::engine
