// Arithmetic with XPath's numeric promotion. A failed computation is unbound.
#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/exact_number.hpp"
#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::engine {

/// In the order of promotion: an operation has the greater of its operands' types.
enum class NumericType : std::uint8_t { Integer, Decimal, Float, Double, None };

NumericType numericType(const Value& value);

/// A quick test that holds for a `Double` and any unshared number.
inline bool meetAsDoubles(const Value& left, const Value& right) {
    return std::max(left.kind(), right.kind()) == Value::Kind::Double &&
           std::min(left.kind(), right.kind()) >= Value::Kind::Integer;
}

/// The nearest double to a number.
double toDouble(const Value& number);

/// The number after promotion to `Float` or `Double`.
double promote(const Value& number, NumericType type);

/// The number must be finite.
ExactNumber toExact(const Value& number);

/// A state or a moment, in seconds from the Unix epoch.
inline Value secondsOf(const Value& moment) {
    return Value::decimal({moment.asTime(), 6});
}

/// The canonical term of a type: `Integer` or `Decimal` for the first, `Float` or `Double` for the
/// second, which rounds.
Value fromExact(const ExactNumber& number, NumericType type, TermPool& pool);
Value fromFloating(double number, NumericType type);

// Integers and decimals never overflow.
Value add(const Value& left, const Value& right, TermPool& pool);
/// Two date-times, or two dates, give the seconds between them as a decimal.
Value subtract(const Value& left, const Value& right, TermPool& pool);
Value multiply(const Value& left, const Value& right, TermPool& pool);
/// Integers give a decimal, rounded as by `decimalQuotient`. Any division by zero fails.
Value divide(const Value& left, const Value& right, TermPool& pool);
/// As SPARQL has it: a float or a double divided by zero is an infinity or NaN.
Value divideAsIeee(const Value& left, const Value& right, TermPool& pool);
Value absolute(const Value& value, TermPool& pool);

enum class Rounding : std::uint8_t { Down, Up, TowardsZero, HalfUp };

/// A whole number of the same numeric type.
Value rounded(const Value& value, Rounding rounding, TermPool& pool);

/// Whether it is a number other than zero and NaN.
bool isNonZero(const Value& value);

}  // namespace starql::engine
