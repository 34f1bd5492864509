#include "algebra/translating/numbers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/interrupt.hpp"

namespace starql::algebra::translating {
namespace {

/// Both operands are of the family, and so is the result.
std::string operation(const Target& target, Function function, Family family,
                      const std::string& left, const std::string& right) {
    const bool decimal = family == Family::Decimal;
    if (function == Function::Multiply) {
        // The product of two bigints is all too easily none.
        return decimal ? target.product(left, right)
                       : infix(family == Family::Integer ? target.asWideInteger(left) : left, "*",
                               right);
    }
    if (function == Function::Divide) {
        const std::string divisor = fmt::format("NULLIF({}, 0)", right);
        return decimal ? target.quotient(left, divisor) : infix(left, "/", divisor);
    }
    return infix(left, function == Function::Add ? "+" : "-", right);
}

}  // namespace

std::string notANumber(const Target& target) {
    return target.asDouble("'NaN'");
}

std::string isNaN(const Target& target, const Value& value) {
    std::vector<std::string> tests;
    for (const auto& [type, sql] : value.parts) {
        if (type.isFloating()) {
            tests.push_back(infix(sql, "=", notANumber(target)));
        }
    }
    return anyOf(std::move(tests));
}

std::string promoted(const Target& target, Family from, const std::string& number, Family to) {
    return from == to ? number : converted(target, plain(to), number);
}

std::string byDigits(const Target& target, const std::string& real) {
    return target.asDouble(target.asText(real));
}

std::string asNumber(const Target& target, const Value& value, Family family) {
    std::vector<std::string> numbers;
    for (const auto& [type, sql] : value.parts) {
        if (type.isNumber()) {
            numbers.push_back(promoted(target, type.family, sql, family));
        }
    }
    return numbers.empty() ? converted(target, plain(family), "NULL") : firstKnown(numbers);
}

std::vector<std::string> orderOf(const Target& target, const Value& value) {
    std::vector<std::string> order = partsOf({value});
    if (order.size() != 1) {
        order.insert(order.begin(), asNumber(target, value, Family::Double));
    }
    return order;
}

std::string secondsOf(const Target& target, const std::string& time) {
    return target.asDecimal(infix(target.asWideInteger(time), "*", "0.000001"));
}

Value calculated(const Target& target, Function function, const Value& left, const Value& right) {
    Value result{.bound = left.bound && right.bound && function != Function::Divide};
    for (const auto& [one, first] : left.parts) {
        for (const auto& [other, second] : right.parts) {
            checkInterrupt();
            if (one.isNumber() && other.isNumber()) {
                const Family least =
                    function == Function::Divide ? Family::Decimal : Family::Integer;
                const Family family = std::max({one.family, other.family, least});
                std::string sql =
                    operation(target, function, family, promoted(target, one.family, first, family),
                              promoted(target, other.family, second, family));
                // SQL's operators widen these two.
                const bool widened = family == Family::Decimal || family == Family::Float;
                result.add(plain(family),
                           widened ? converted(target, plain(family), sql) : std::move(sql));
            } else if (function == Function::Subtract && one.isMoment() &&
                       one.family == other.family) {
                result.add(plain(Family::Decimal), secondsOf(target, infix(first, "-", second)));
            } else {
                result.bound = false;
            }
        }
    }
    return result;
}

}  // namespace starql::algebra::translating
