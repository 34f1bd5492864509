#include "algebra/translating/comparisons.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "algebra/translating/lexical.hpp"
#include "algebra/translating/numbers.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::translating {
namespace {

std::string_view symbolOf(Function comparison) {
    switch (comparison) {
    case Function::Less: return "<";
    case Function::LessOrEqual: return "<=";
    case Function::Greater: return ">";
    case Function::GreaterOrEqual: return ">=";
    default: return "=";
    }
}

std::string comparedNumbers(const Target& target, Function comparison, const Part& left,
                            const Part& right) {
    const Family family = std::max(left.first.family, right.first.family);
    const auto operand = [&](const Part& part) {
        return promoted(target, part.first.family, part.second, family);
    };
    // Only on the greater side can SQL's NaN make the comparison hold.
    const auto& [type, greater] =
        comparison == Function::Less || comparison == Function::LessOrEqual ? right : left;
    return allOf({infix(operand(left), symbolOf(comparison), operand(right)),
                  negation(isNaN(target, boundTo(type, greater)))});
}

std::string comparedParts(const Target& target, Function comparison, const Part& left,
                          const Part& right) {
    const TermType& one = left.first;
    const TermType& other = right.first;
    if (one.isNumber() && other.isNumber()) {
        return comparedNumbers(target, comparison, left, right);
    }
    if (one.family == other.family && one.isOrdered() && other.isOrdered()) {
        return infix(one.family == Family::Text ? target.byCodePoint(left.second) : left.second,
                     symbolOf(comparison), right.second);
    }
    return comparison == Function::Equal ? sameTerm(target, {.parts = {left}}, {.parts = {right}})
                                         : std::string(never);
}

}  // namespace

std::string compared(const Target& target, Function comparison, const Value& left,
                     const Value& right) {
    if (comparison == Function::NotEqual) {
        return allOf({isBound(left), isBound(right),
                      negation(definitely(compared(target, Function::Equal, left, right)))});
    }
    std::vector<std::string> cases;
    for (const Part& one : left.parts) {
        for (const Part& other : right.parts) {
            checkInterrupt();
            cases.push_back(comparedParts(target, comparison, one, other));
        }
    }
    return anyOf(std::move(cases));
}

std::string sameTerm(const Target& target, Value left, Value right) {
    std::array sides{std::move(left), std::move(right)};
    alignIris(target, sides);
    std::vector<std::string> cases;
    for (const auto& [type, sql] : sides[0].parts) {
        if (const auto other = sides[1].parts.find(type); other != sides[1].parts.end()) {
            cases.push_back(infix(sql, "=", other->second));
        }
    }
    return anyOf(std::move(cases));
}

std::string sameKey(const Target& target, const Row& left, const Row& right) {
    std::vector<std::string> conditions;
    conditions.reserve(left.size());
    for (std::size_t i = 0; i < left.size(); ++i) {
        conditions.push_back(anyOf({sameTerm(target, left[i], right[i]),
                                    negation(anyOf({isBound(left[i]), isBound(right[i])}))}));
    }
    return allOf(std::move(conditions));
}

Value equalityKey(const Target& target, const Value& value) {
    Value key{.bound = value.bound};
    for (const auto& [type, sql] : value.parts) {
        if (type.isNumber()) {
            // The coarsest type that a comparison may promote to, and within its range.
            const std::string size =
                fmt::format("greatest(least(abs({}), 1e30), 1e-30)",
                            promoted(target, type.family, sql, Family::Double));
            key.add(plain(Family::Float),
                    provided(isKnown(sql), converted(target, plain(Family::Float), size)));
        } else {
            key.add(type.isMoment() ? plain(type.family) : type, sql);
        }
    }
    return key;
}

Value scaleOf(const Target& target, const Value& value) {
    Value scale{.bound = value.bound};
    for (const auto& [type, sql] : value.parts) {
        if (!type.isOrdered()) {
            scale.add(type, sql);
            continue;
        }
        std::string ordinary = value.isSimple() ? std::string(always) : isKnown(sql);
        if (type.isFloating()) {
            ordinary = fmt::format(
                "(abs({}) <= {})", sql,
                type.family == Family::Float ? greatestScaledFloat : greatestScaledDouble);
            scale.add(type, provided(negation(ordinary), sql));
        }
        const TermType integer = plain(Family::Integer);
        const std::string family = fmt::to_string(static_cast<int>(type.family));
        scale.add(integer, provided(ordinary, converted(target, integer, family)));
    }
    return scale;
}

}  // namespace starql::algebra::translating
