#include "algebra/translating/expressions.hpp"

#include <array>

#include <fmt/format.h>

#include "algebra/translating/comparisons.hpp"
#include "algebra/translating/functions.hpp"
#include "algebra/translating/lexical.hpp"
#include "algebra/translating/numbers.hpp"
#include "algebra/translating/terms.hpp"
#include "base/interrupt.hpp"
#include "rdf/value_space.hpp"

namespace starql::algebra::translating {
namespace {

/// SPARQL's effective boolean value, or null.
std::string truthOf(const Target& target, const Value& value) {
    std::vector<std::string> truths;
    for (const auto& [type, sql] : value.parts) {
        if (type.family == Family::Boolean) {
            truths.push_back(sql);
        } else if (type.isString()) {
            truths.push_back(infix(sql, "<>", "''"));
        } else if (type.isNumber()) {
            truths.push_back(
                allOf({infix(sql, "<>", "0"), negation(isNaN(target, boundTo(type, sql)))}));
        }
    }
    return truths.empty() ? converted(target, plain(Family::Boolean), "NULL") : firstKnown(truths);
}

/// At most one of the values is bound in a row.
Value whicheverOf(const Target& target, Row values, bool bound) {
    alignIris(target, values);
    Value result{.bound = bound};
    for (const Value& value : values) {
        for (const auto& [type, sql] : value.parts) {
            result.add(type, sql);
        }
    }
    return result;
}

Value choice(const Target& target, const Row& operands) {
    const std::string truth = truthOf(target, operands[0]);
    const bool decided =
        operands[0].isSimple() && operands[0].parts.contains(plain(Family::Boolean));
    return whicheverOf(target,
                       {provided(truth, operands[1]), provided(negation(truth), operands[2])},
                       decided && operands[1].bound && operands[2].bound);
}

Value firstBound(const Target& target, const Row& operands) {
    Value result;
    for (const Value& operand : operands) {
        checkInterrupt();
        // Parts of one type stand in for each other as it is.
        const bool alike = result.parts.size() == 1 && operand.parts.size() == 1 &&
                           result.parts.begin()->first == operand.parts.begin()->first;
        result = limited(whicheverOf(
            target, {result, alike ? operand : provided(negation(isBound(result)), operand)},
            result.bound || operand.bound));
    }
    return result;
}

Value connected(const Target& target, Function connective, const Row& operands) {
    std::vector<std::string> truths;
    bool decided = true;
    for (const Value& operand : operands) {
        truths.push_back(truthOf(target, operand));
        decided = decided && operand.isSimple() && operand.parts.contains(plain(Family::Boolean));
    }
    Value result =
        perhaps(Family::Boolean, connective == Function::Not   ? negation(truths.front())
                                 : connective == Function::And ? allOf(std::move(truths))
                                                               : anyOf(std::move(truths)));
    result.bound = decided;
    return result;
}

/// Only where the type decides it: no SQL tests the range of `xsd:byte` or the form of a token.
std::string inDatatypes(const Expression& test, const Value& value) {
    rdf::ValueSpace wanted;
    for (const Expression& datatype : std::span(test.operands).subspan(1)) {
        wanted = wanted & rdf::ValueSpace(datatype.constant.text);
    }
    return hasType(value, [&](const TermType& type) {
        const rdf::ValueSpace own(type.datatype);
        if (!type.isLiteral() || (own & wanted).empty()) {
            return false;
        }
        if (!wanted.includes(own)) {
            throw sql::Untranslatable(
                fmt::format("a test for the values of <{}>", test.operands.back().constant.text));
        }
        return true;
    });
}

/// The functions that give a boolean from terms. The result may be null in place of false.
std::optional<std::string> tested(const Target& target, const Expression& test,
                                  const Row& operands) {
    if (isComparison(test.function)) {
        return compared(target, test.function, operands[0], operands[1]);
    }
    switch (test.function) {
    case Function::SameTerm: return sameTerm(target, operands[0], operands[1]);
    case Function::Bound: return isBound(operands[0]);
    case Function::IsLiteral: return hasType(operands[0], &TermType::isLiteral);
    case Function::InDatatypes: return inDatatypes(test, operands[0]);
    default: return std::nullopt;
    }
}

Row operandsOf(const Target& target, const Expression& expression, const Row& row) {
    Row operands;
    for (const Expression& operand : expression.operands) {
        operands.push_back(evaluated(target, operand, row));
    }
    return operands;
}

Value applied(const Target& target, const Expression& expression, const Row& operands) {
    if (const std::optional<std::string> test = tested(target, expression, operands)) {
        const bool simple = std::ranges::all_of(operands, &Value::isSimple);
        return boundTo(Family::Boolean, simple ? *test : definitely(*test));
    }
    switch (expression.function) {
    case Function::Constant: return constantOf(target, expression.constant);
    case Function::Unbound: return {};
    case Function::Add:
    case Function::Subtract:
    case Function::Multiply:
    case Function::Divide: return calculated(target, expression.function, operands[0], operands[1]);
    case Function::Abs:
        return mapNumbers(operands[0], [](Family, const std::string& sql) {
            return fmt::format("abs({})", sql);
        });
    case Function::And:
    case Function::Or:
    case Function::Not: return connected(target, expression.function, operands);
    case Function::If: return choice(target, operands);
    case Function::Coalesce: return firstBound(target, operands);
    case Function::EqualityKey: return equalityKey(target, operands[0]);
    case Function::ScaleOf: return scaleOf(target, operands[0]);
    case Function::TimeOf: {
        const auto state = operands[0].parts.find(plain(Family::State));
        return state == operands[0].parts.end()
                   ? Value()
                   : Value{{{plain(Family::DateTime), state->second}}, operands[0].isSimple()};
    }
    case Function::Library: return called(target, expression, operands);
    default: throw Error(ErrorCode::Internal, "STARQL has no such function");
    }
}

}  // namespace

Value evaluated(const Target& target, const Expression& expression, const Row& row) {
    checkInterrupt();
    if (expression.function == Function::Variable) {
        return row[static_cast<std::size_t>(expression.variable)];
    }
    return limited(applied(target, expression, operandsOf(target, expression, row)));
}

// It leaves equalities bare, so that a planner can join on them.
std::string holds(const Target& target, const Expression& expression, const Row& row) {
    if (expression.function == Function::And) {
        std::vector<std::string> conditions;
        conditions.reserve(expression.operands.size());
        for (const Expression& operand : expression.operands) {
            conditions.push_back(holds(target, operand, row));
        }
        return allOf(std::move(conditions));
    }
    if (isComparison(expression.function) || expression.function == Function::SameTerm) {
        return tested(target, expression, operandsOf(target, expression, row)).value_or("");
    }
    return truthOf(target, evaluated(target, expression, row));
}

}  // namespace starql::algebra::translating
