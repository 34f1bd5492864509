#include "engine/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <functional>
#include <string>

namespace starql::engine {
namespace {

using Kind = Value::Kind;

bool both(Kind kind, const Value& left, const Value& right) {
    return left.kind() == kind && right.kind() == kind;
}

/// Promotes the operands, and applies the operation for their type. Floats may be computed as
/// doubles, which have so many more digits that rounding twice does no harm.
template <typename Floating, typename Exact>
Value calculate(const Value& left, const Value& right, Floating floating, Exact exact) {
    if (meetAsDoubles(left, right)) {
        return Value::real(floating(toDouble(left), toDouble(right)));
    }
    const NumericType type = std::max(numericType(left), numericType(right));
    if (type == NumericType::None) {
        return {};
    }
    if (type >= NumericType::Float) {
        return fromFloating(floating(promote(left, type), promote(right, type)), type);
    }
    return exact(toExact(left), toExact(right), type);
}

auto exactSum(std::int64_t sign, TermPool& pool) {
    return [sign, &pool](ExactNumber sum, const ExactNumber& term, NumericType type) {
        sum.add(term, sign);
        return fromExact(sum, type, pool);
    };
}

bool isZero(const Value& value, NumericType type) {
    return type >= NumericType::Float ? promote(value, type) == 0 : toExact(value).sign() == 0;
}

/// Whether rounding adds one to the magnitude of a number with a fraction. `fraction` compares that
/// with a half.
bool roundsOutwards(Rounding rounding, bool negative, std::partial_ordering fraction) {
    switch (rounding) {
    case Rounding::Down: return negative;
    case Rounding::Up: return !negative;
    case Rounding::TowardsZero: return false;
    case Rounding::HalfUp: break;
    }
    return negative ? std::is_gt(fraction) : std::is_gteq(fraction);
}

double roundedFloating(double number, Rounding rounding) {
    double whole = 0;
    const double fraction = std::abs(std::modf(number, &whole));
    const bool outwards = fraction != 0 && roundsOutwards(rounding, number < 0, fraction <=> 0.5);
    return outwards ? whole + std::copysign(1.0, number) : whole;
}

ExactNumber roundedDecimal(std::string_view lexical, Rounding rounding) {
    const rdf::DecimalParts parts = rdf::splitDecimal(lexical).value_or(rdf::DecimalParts{});
    ExactNumber magnitude = parts.whole.empty() ? ExactNumber() : ExactNumber::ofText(parts.whole);
    if (!parts.fraction.empty() &&
        roundsOutwards(rounding, parts.negative, parts.fraction <=> "5")) {
        magnitude.add(ExactNumber(1));
    }
    return magnitude * ExactNumber(parts.negative ? -1 : 1);
}

}  // namespace

NumericType numericType(const Value& value) {
    switch (value.meaning().kind()) {
    case Kind::Integer: return NumericType::Integer;
    case Kind::Decimal: return NumericType::Decimal;
    case Kind::Float: return NumericType::Float;
    case Kind::Double: return NumericType::Double;
    case Kind::Shared:
        if (!value.asShared().longNumber) {
            return NumericType::None;
        }
        return rdf::isInteger(value.datatype()) ? NumericType::Integer : NumericType::Decimal;
    default: return NumericType::None;
    }
}

double toDouble(const Value& number) {
    const Value& value = number.meaning();
    switch (value.kind()) {
    case Kind::Integer: return static_cast<double>(value.asInteger());
    case Kind::Decimal: return rdf::toDouble(value.asDecimal());
    case Kind::Float: return static_cast<float>(value.asDouble());
    case Kind::Double: return value.asDouble();
    default: return *rdf::parseDouble(value.asShared().text());
    }
}

double promote(const Value& number, NumericType type) {
    const double wide = toDouble(number);
    return type == NumericType::Float ? static_cast<float>(wide) : wide;
}

ExactNumber toExact(const Value& number) {
    const Value& value = number.meaning();
    switch (value.kind()) {
    case Kind::Integer:
    case Kind::Decimal: return ExactNumber(value.asDecimal());
    case Kind::Shared: return ExactNumber::ofText(value.asShared().text());
    default: return ExactNumber::ofDouble(toDouble(value));
    }
}

Value fromExact(const ExactNumber& number, NumericType type, TermPool& pool) {
    const bool integer = type == NumericType::Integer;
    if (const auto decimal = number.toDecimal()) {
        return integer ? Value::integer(decimal->units) : Value::decimal(*decimal);
    }
    return pool.literal(number.toString(),
                        integer ? rdf::Datatype::Integer : rdf::Datatype::Decimal);
}

Value fromFloating(double number, NumericType type) {
    if (type == NumericType::Double) {
        return Value::real(number);
    }
    return Value::floating(rdf::widenByDigits(static_cast<float>(number)), rdf::Datatype::Float);
}

Value add(const Value& left, const Value& right, TermPool& pool) {
    std::int64_t sum = 0;
    if (both(Kind::Integer, left, right) &&
        !__builtin_add_overflow(left.asInteger(), right.asInteger(), &sum)) {
        return Value::integer(sum);
    }
    return calculate(left, right, std::plus(), exactSum(1, pool));
}

Value subtract(const Value& left, const Value& right, TermPool& pool) {
    std::int64_t difference = 0;
    if (both(Kind::Integer, left, right) &&
        !__builtin_sub_overflow(left.asInteger(), right.asInteger(), &difference)) {
        return Value::integer(difference);
    }
    const Value& later = left.meaning();
    const Value& earlier = right.meaning();
    if (both(Kind::DateTime, later, earlier) || both(Kind::Date, later, earlier)) {
        return calculate(secondsOf(later), secondsOf(earlier), std::minus(), exactSum(-1, pool));
    }
    return calculate(left, right, std::minus(), exactSum(-1, pool));
}

Value multiply(const Value& left, const Value& right, TermPool& pool) {
    return calculate(left, right, std::multiplies(),
                     [&](const ExactNumber& first, const ExactNumber& second, NumericType type) {
                         return fromExact(first * second, type, pool);
                     });
}

Value divide(const Value& left, const Value& right, TermPool& pool) {
    const NumericType type = std::max(numericType(left), numericType(right));
    return type == NumericType::None || isZero(right, type) ? Value()
                                                            : divideAsIeee(left, right, pool);
}

Value divideAsIeee(const Value& left, const Value& right, TermPool& pool) {
    return calculate(left, right, std::divides(),
                     [&](const ExactNumber& dividend, const ExactNumber& divisor, NumericType) {
                         return divisor.sign() == 0 ? Value()
                                                    : fromExact(decimalQuotient(dividend, divisor),
                                                                NumericType::Decimal, pool);
                     });
}

Value absolute(const Value& value, TermPool& pool) {
    const NumericType type = numericType(value);
    if (type == NumericType::None) {
        return {};
    }
    if (type >= NumericType::Float) {
        return fromFloating(std::abs(toDouble(value)), type);
    }
    const ExactNumber number = toExact(value);
    return fromExact(number * ExactNumber(number.sign()), type, pool);
}

Value rounded(const Value& value, Rounding rounding, TermPool& pool) {
    const NumericType type = numericType(value);
    if (type == NumericType::None) {
        return {};
    }
    if (type >= NumericType::Float) {
        return fromFloating(roundedFloating(toDouble(value), rounding), type);
    }
    if (value.kind() == Kind::Integer) {
        return Value::integer(value.asInteger());
    }
    std::string lexical;
    pool.appendLexical(lexical, value);
    return fromExact(roundedDecimal(lexical, rounding), type, pool);
}

bool isNonZero(const Value& value) {
    const NumericType type = numericType(value);
    return type != NumericType::None && !isZero(value, type) && !std::isnan(toDouble(value));
}

}  // namespace starql::engine
