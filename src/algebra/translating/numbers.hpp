// Arithmetic as engine/arithmetic.hpp defines it, within the ranges of SQL's numbers.
#pragma once

#include <string>
#include <vector>

#include "algebra/translating/value.hpp"

namespace starql::algebra::translating {

/// To SQL it equals itself and exceeds all other numbers.
std::string notANumber(const Target& target);

/// The condition that the value is NaN. It may be null in place of false.
std::string isNaN(const Target& target, const Value& value);

/// A number of one family as one of another.
std::string promoted(const Target& target, Family from, const std::string& number, Family to);

/// The double with the shortest digits of a real.
std::string byDigits(const Target& target, const std::string& real);

/// The value in one family if it is a number, and otherwise null.
std::string asNumber(const Target& target, const Value& value, Family family);

/// What to sort by, to put the value's numbers in order, or its terms if they have one type. Equal
/// doubles go by their exact values.
std::vector<std::string> orderOf(const Target& target, const Value& value);

/// A time, or the difference of two, as a decimal.
std::string secondsOf(const Target& target, const std::string& time);

/// For `Add`, `Subtract`, `Multiply` and `Divide`.
Value calculated(const Target& target, Function function, const Value& left, const Value& right);

/// Applies `operation(family, sql)` to a number, which keeps its family.
template <typename Operation>
Value mapNumbers(const Value& value, Operation operation) {
    Value result{.bound = hasType(value, &TermType::isNumber) == always};
    for (const auto& [type, sql] : value.parts) {
        if (type.isNumber()) {
            result.add(plain(type.family), operation(type.family, sql));
        }
    }
    return result;
}

}  // namespace starql::algebra::translating
