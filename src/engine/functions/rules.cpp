#include "engine/functions/rules.hpp"

#include "base/error.hpp"
#include "engine/arithmetic.hpp"
#include "engine/comparison.hpp"
#include "engine/functions/casts.hpp"
#include "engine/functions/moments.hpp"
#include "engine/functions/text.hpp"

namespace starql::engine {
namespace {

using Kind = Value::Kind;

Value pointOf(const Value& moment, const Value& tick, TermPool& /*pool*/) {
    return unitsSinceEpoch(moment, tick.asInteger());
}

Value isInteger(const Value& term, const Value& /*same*/, TermPool& /*pool*/) {
    return term.bound() ? Value::boolean(term.kind() == Kind::Integer) : Value();
}

Value precedes(const Value& left, const Value& right, TermPool& pool) {
    return left.bound() && right.bound() ? Value::boolean(std::is_lt(order(left, right, pool)))
                                         : Value();
}

/// Unbound for anything but a finite number.
Value numberOf(const Value& term, TermPool& pool) {
    if (numericType(term) == NumericType::None) {
        return {};
    }
    const Value decimal = cast(term, rdf::Datatype::Decimal, pool);
    const bool whole = decimal.kind() == Kind::Decimal && decimal.asDecimal().scale == 0;
    return whole ? Value::integer(decimal.asInteger()) : decimal;
}

Value constantOf(const Value& term, const Value& /*same*/, TermPool& pool) {
    if (term.kind() == Kind::Integer) {
        return Value::integer(term.asInteger());
    }
    if (!term.bound() || isSimpleString(term)) {
        return term;
    }
    if (Value number = numberOf(term, pool); number.bound()) {
        return number;
    }
    TextBuilder text(pool);
    text.appendLexical(term);
    return text.string();
}

Value narrowed(__int128_t number) {
    if (number != static_cast<std::int64_t>(number)) [[unlikely]] {
        throw Error(ErrorCode::Overflow, "integer out of range")
            .detail(fmt::format("A rule computed {}, and integers have 64 bits.", number));
    }
    return Value::integer(static_cast<std::int64_t>(number));
}

// The operations on two integers, which are widened so that only `narrowed` can overflow.

Value sum(__int128_t left, __int128_t right) {
    return narrowed(left + right);
}

Value difference(__int128_t left, __int128_t right) {
    return narrowed(left - right);
}

Value product(__int128_t left, __int128_t right) {
    return narrowed(left * right);
}

Value wholeQuotient(__int128_t dividend, __int128_t divisor) {
    return divisor == 0 ? Value() : narrowed(dividend / divisor);
}

Value wholeRemainder(__int128_t dividend, __int128_t divisor) {
    return divisor == 0 ? Value() : narrowed(dividend % divisor);
}

Value remainder(const Value& dividend, const Value& divisor, TermPool& pool) {
    const Value times = rounded(divide(dividend, divisor, pool), Rounding::TowardsZero, pool);
    if (!times.bound()) {
        return {};
    }
    ExactNumber rest = toExact(dividend);
    const int sign = rest.sign();
    const ExactNumber step = toExact(divisor);
    rest.add(toExact(times) * step, -1);
    // The quotient may have been rounded up to a whole number.
    if (rest.sign() * sign < 0) {
        rest.add(step, std::int64_t{sign} * step.sign());
    }
    return fromExact(rest, NumericType::Decimal, pool);
}

Value calculateExactly(RuleFunction operation, const Value& left, const Value& right,
                       TermPool& pool) {
    try {
        return numberOf(operation(left, right, pool), pool);
    } catch (Error& error) {
        if (error.diagnostic().code == ErrorCode::LimitExceeded) {
            error.diagnostic().code = ErrorCode::Overflow;
        }
        throw;
    }
}

template <Value (*OnIntegers)(__int128_t, __int128_t), RuleFunction Otherwise>
Value calculate(const Value& left, const Value& right, TermPool& pool) {
    return left.kind() == Kind::Integer && right.kind() == Kind::Integer
               ? OnIntegers(left.asInteger(), right.asInteger())
               : calculateExactly(Otherwise, left, right, pool);
}

/// Only 1 and -1 take a negative exponent.
Value power(const Value& base, const Value& exponent, TermPool& pool) {
    const bool unit = base == Value::integer(1) || base == Value::integer(-1);
    if (numericType(base) == NumericType::None || exponent.kind() != Kind::Integer ||
        (exponent.asInteger() < 0 && !unit)) {
        return {};
    }
    constexpr RuleFunction times = calculate<product, multiply>;
    Value result = Value::integer(1);
    Value square = base;
    for (std::uint64_t bits = rdf::magnitudeOf(exponent.asInteger()); bits != 0; bits >>= 1U) {
        if ((bits & 1U) != 0) {
            result = times(result, square, pool);
        }
        if (bits > 1) {
            square = times(square, square, pool);
        }
    }
    return result;
}

}  // namespace

RuleFunction ruleFunctionOf(algebra::LibraryFunction function) {
    using enum algebra::LibraryFunction;
    switch (function) {
    case PointOf: return pointOf;
    case IsInteger: return isInteger;
    case RuleConstant: return constantOf;
    case RuleAdd: return calculate<sum, add>;
    case RuleSubtract: return calculate<difference, subtract>;
    case RuleMultiply: return calculate<product, multiply>;
    case RuleDivide: return calculate<wholeQuotient, divide>;
    case RuleModulo: return calculate<wholeRemainder, remainder>;
    case RulePower: return power;
    case Precedes: return precedes;
    default: return nullptr;
    }
}

}  // namespace starql::engine
