#include "engine/exact_sum.hpp"

#include <cmath>
#include <limits>

namespace starql::engine {
namespace {

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// `n * sum(x * y) - sum(x) * sum(y)`, which cannot cancel badly because nothing is rounded.
ExactNumber comoment(const ExactNumber& products, const ExactSum& x, const ExactSum& y) {
    ExactNumber result = products * ExactNumber(x.count());
    result.add(x.total() * y.total(), -1);
    return result;
}

Value onAxis(const Value& value) {
    using Kind = Value::Kind;
    const Kind kind = value.meaning().kind();
    return kind == Kind::State || kind == Kind::DateTime || kind == Kind::Date
               ? secondsOf(value.meaning())
               : value;
}

}  // namespace

bool ExactSum::add(const Value& value, std::int64_t times) {
    const bool isDouble = value.kind() == Value::Kind::Double;
    const NumericType type = isDouble ? NumericType::Double : numericType(value);
    count_ += times;
    countByType_[static_cast<std::size_t>(type)] += times;
    if (type == NumericType::None) {
        return false;
    }
    if (type < NumericType::Float) {
        total_.add(toExact(value), times);
        return true;
    }
    const double number = isDouble ? value.asDouble() : toDouble(value);
    if (std::isfinite(number)) {
        total_.add(ExactNumber::ofDouble(number), times);
        return true;
    }
    plusInfinities_ += number < 0 ? 0 : times;
    minusInfinities_ += number > 0 ? 0 : times;
    return false;
}

NumericType ExactSum::type() const {
    std::size_t type = countByType_.size() - 1;
    while (type > 0 && countByType_[type] == 0) {
        --type;
    }
    return static_cast<NumericType>(type);
}

Value ExactSum::sum(TermPool& pool) const {
    const NumericType promoted = type();
    return promoted < NumericType::Float ? fromExact(total_, promoted, pool)
                                         : floatingQuotient(1, promoted);
}

Value ExactSum::mean(TermPool& pool) const {
    if (count_ == 0) {
        return {};
    }
    const NumericType promoted = type();
    if (promoted < NumericType::Float) {
        return fromExact(decimalQuotient(total_, ExactNumber(count_)), NumericType::Decimal, pool);
    }
    return floatingQuotient(count_, promoted);
}

Value ExactSum::floatingQuotient(std::int64_t divisor, NumericType type) const {
    if (type == NumericType::None) {
        return {};
    }
    if (!finite()) {
        return fromFloating(
            (plusInfinities_ > 0 ? infinity : 0) - (minusInfinities_ > 0 ? infinity : 0), type);
    }
    const Unrounded result = quotient(total_, ExactNumber(divisor));
    return type == NumericType::Double ? Value::real(result.toDouble())
                                       : fromFloating(result.toFloat(), type);
}

ExactNumber Moments::add(const Value& value, std::int64_t times) {
    if (!sum_.add(value, times)) {
        return {};
    }
    ExactNumber number = toExact(value);
    squares_.add(number * number, times);
    return number;
}

ExactNumber Moments::spread() const {
    return comoment(squares_, sum_, sum_);
}

Value Moments::variance() const {
    return dispersion(
        [](const auto& spread, const auto& pairs) { return quotient(spread, pairs); });
}

Value Moments::standardDeviation() const {
    return dispersion(
        [](const auto& spread, const auto& pairs) { return rootOfQuotient(spread, pairs); });
}

Value Moments::dispersion(Unrounded (*divide)(const ExactNumber&, const ExactNumber&)) const {
    if (sum_.count() < 2 || sum_.type() == NumericType::None) {
        return {};
    }
    const ExactNumber pairs = ExactNumber(sum_.count()) * ExactNumber(sum_.count() - 1);
    return Value::real(sum_.finite() ? divide(spread(), pairs).toDouble() : notANumber);
}

void JointMoments::add(const Value& y, const Value& x, std::int64_t times) {
    products_.add(y_.add(onAxis(y), times) * x_.add(onAxis(x), times), times);
}

template <typename Formula>
Value JointMoments::statistic(Formula formula) const {
    const ExactSum& y = y_.sum();
    const ExactSum& x = x_.sum();
    if (x.count() < 2 || x.type() == NumericType::None || y.type() == NumericType::None) {
        return {};
    }
    return x.finite() && y.finite() ? formula(comoment(products_, x, y)) : Value::real(notANumber);
}

Value JointMoments::correlation() const {
    return statistic([this](const ExactNumber& joint) {
        const ExactNumber spreads = x_.spread() * y_.spread();
        if (spreads.sign() == 0) {
            return Value();
        }
        return Value::real(joint.sign() * rootOfQuotient(joint * joint, spreads).toDouble());
    });
}

Value JointMoments::slope() const {
    return statistic([this](const ExactNumber& joint) {
        const ExactNumber spread = x_.spread();
        return spread.sign() == 0 ? Value() : Value::real(quotient(joint, spread).toDouble());
    });
}

}  // namespace starql::engine
