#include "engine/exact_number.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include <boost/multiprecision/cpp_int.hpp>

#include "base/error.hpp"

namespace starql::engine {
namespace {

using Narrow = __int128_t;
using Magnitude = __uint128_t;
using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;

constexpr int narrowBits = ExactNumber::narrowBits;
constexpr int maxBits = ExactNumber::maxDigits * 10 / 3;
constexpr int quotientDigits = 18;

template <int Base, std::size_t Count>
constexpr auto powers = [] {
    std::array<Magnitude, Count> result{1};
    for (std::size_t power = 1; power < Count; ++power) {
        result[power] = result[power - 1] * Base;
    }
    return result;
}();
constexpr auto& powersOfFive = powers<5, 55>;
constexpr auto& powersOfTen = powers<10, 39>;

void checkSize(std::int64_t bits) {
    if (bits > maxBits) {
        throw Error(ErrorCode::LimitExceeded, "computation needs a number of more than {} digits",
                    ExactNumber::maxDigits);
    }
}

Magnitude magnitudeOf(Narrow units) {
    return static_cast<Magnitude>(units < 0 ? -units : units);
}

int widthOf(Magnitude number) {
    const auto high = static_cast<std::uint64_t>(number >> 64);
    return high != 0 ? 128 - std::countl_zero(high)
                     : 64 - std::countl_zero(static_cast<std::uint64_t>(number));
}

int widthOf(const Integer& number) {
    return number == 0 ? 0 : static_cast<int>(msb(abs(number))) + 1;
}

/// Multiplies by `2^twos * 5^fives`, unless the result might not be narrow.
inline bool scaleNarrow(Narrow& units, int twos, int fives) {
    if (twos == 0 && fives == 0) {
        return true;
    }
    const int width = widthOf(magnitudeOf(units)) + twos;
    if (fives != 0) {
        const auto power = static_cast<std::size_t>(fives);
        if (power >= powersOfFive.size() || width + widthOf(powersOfFive[power]) > narrowBits) {
            return false;
        }
        units *= static_cast<Narrow>(powersOfFive[power]);
    } else if (width > narrowBits) {
        return false;
    }
    units <<= twos;
    return true;
}

Integer scaled(Integer units, int twos, int fives) {
    checkSize(widthOf(units) + std::int64_t{twos} + std::int64_t{fives} * 7 / 3);
    if (fives != 0) {
        units *= pow(Integer(5), static_cast<unsigned>(fives));
    }
    return units <<= twos;
}

/// `std::ldexp` for a result that needs no rounding, without its cost in the usual range.
double timesPowerOfTwo(double number, int power) {
    constexpr int bias = 1023;
    return std::abs(power) < bias ? number * std::bit_cast<double>(std::int64_t{power + bias} << 52)
                                  : std::ldexp(number, power);
}

template <typename Float>
Float rounded(const Unrounded& number) {
    using Limits = std::numeric_limits<Float>;
    const int dropped = std::max(widthOf(Magnitude{number.bits}) - Limits::digits,
                                 Limits::min_exponent - Limits::digits - number.exponent);
    Float magnitude = 0;
    if (number.bits != 0 && dropped < 64) {
        // Adding just under a half, and the last kept bit, rounds ties to even.
        const std::uint64_t half = std::uint64_t{1} << (dropped - 1);
        const std::uint64_t kept =
            (number.bits + half - 1 + ((number.bits >> dropped) & 1)) >> dropped;
        magnitude = static_cast<Float>(timesPowerOfTwo(
            static_cast<double>(static_cast<std::int64_t>(kept)), number.exponent + dropped));
    }
    return number.negative ? -magnitude : magnitude;
}

/// The quotient of two positive numbers in 62 or 63 bits. `Unsigned` holds 62 more than the
/// divisor.
template <typename Unsigned>
Unrounded divideToBits(const Unsigned& dividend, const Unsigned& divisor) {
    const int shift = widthOf(divisor) + 62 - widthOf(dividend);
    const Unsigned shifted = shift >= 0 ? dividend << shift : dividend >> -shift;
    const Unsigned bits = shifted / divisor;
    const bool exact = bits * divisor == shifted && (shift >= 0 || shifted << -shift == dividend);
    return {.bits = static_cast<std::uint64_t>(bits) | (exact ? 0 : 1), .exponent = -shift};
}

Magnitude powerOfTen(int power, Magnitude /*type*/) {
    return powersOfTen[static_cast<std::size_t>(power)];
}

Integer powerOfTen(int power, const Integer& /*type*/) {
    return scaled(1, power, power);
}

template <typename Unsigned>
int digitsOf(const Unsigned& number) {
    // The factor lies just below log10(2), so the estimate is never too high.
    int digits = (widthOf(number) - 1) * 30'102 / 100'000;
    while (number >= powerOfTen(digits, number)) {
        ++digits;
    }
    return digits;
}

/// The places by which to shift a dividend for a quotient of `quotientDigits`; never negative.
template <typename Unsigned>
int placesFor(const Unsigned& dividend, const Unsigned& divisor) {
    const int excess = digitsOf(dividend) - digitsOf(divisor);
    const bool leadsHigher = excess >= 0 ? dividend >= divisor * powerOfTen(excess, divisor)
                                         : dividend * powerOfTen(-excess, dividend) >= divisor;
    return std::max(0, quotientDigits - excess - (leadsHigher ? 1 : 0));
}

template <typename Unsigned>
Unsigned divideToEven(const Unsigned& dividend, int places, const Unsigned& divisor) {
    const Unsigned shifted = dividend * powerOfTen(places, dividend);
    const Unsigned whole = shifted / divisor;
    const Unsigned twiceRest = 2 * (shifted - whole * divisor);
    return twiceRest > divisor || (twiceRest == divisor && whole % 2 != 0) ? whole + 1 : whole;
}

}  // namespace

/// The units of a number that is not narrow, and the conversions to and from such units.
struct ExactNumber::Wide {
    Integer units;

    static Integer of(const ExactNumber& number) {
        return number.wide_ ? number.wide_->units : Integer(number.units_);
    }

    /// The units over lesser exponents.
    static Integer at(const ExactNumber& number, int twos, int fives) {
        return scaled(of(number), number.twos_ - twos, number.fives_ - fives);
    }

    static ExactNumber make(Integer units, int twos, int fives) {
        ExactNumber result;
        if (units == 0) {
            return result;
        }
        const bool negative = units < 0;
        units = abs(units);
        const auto zeros = static_cast<int>(lsb(units));
        units >>= zeros;
        result.twos_ = twos + zeros;
        result.fives_ = fives;
        if (widthOf(units) <= narrowBits) {
            result.units_ =
                static_cast<Narrow>(static_cast<Magnitude>(units)) * (negative ? -1 : 1);
        } else {
            checkSize(widthOf(units));
            result.wide_.reset(new Wide{negative ? -units : std::move(units)});
        }
        return result;
    }

    /// The magnitude as units and a scale, with no zero at the end of the fraction.
    static std::pair<Integer, int> decimal(const ExactNumber& number) {
        int scale = std::max({0, -number.twos_, -number.fives_});
        Integer units = abs(at(number, -scale, -scale));
        for (; scale > 0 && units % 10 == 0; --scale) {
            units /= 10;
        }
        return {std::move(units), scale};
    }

    /// Two positive integers whose quotient is that of the magnitudes, powers of two aside.
    static std::pair<Integer, Integer> ratio(const ExactNumber& dividend,
                                             const ExactNumber& divisor) {
        const int fives = std::min(dividend.fives_, divisor.fives_);
        return {abs(at(dividend, dividend.twos_, fives)), abs(at(divisor, divisor.twos_, fives))};
    }
};

void ExactNumber::WideDeleter::operator()(Wide* wide) const {
    delete wide;
}

double Unrounded::toDouble() const {
    return rounded<double>(*this);
}

float Unrounded::toFloat() const {
    return rounded<float>(*this);
}

ExactNumber ExactNumber::ofText(std::string_view text) {
    const rdf::DecimalParts parts = rdf::splitDecimal(text).value();
    const std::string digits = parts.digits();
    checkSize(static_cast<std::int64_t>(digits.size()) * 33 / 10);
    Integer units;
    for (const char digit : digits) {
        units *= 10;
        units += digit - '0';
    }
    return Wide::make(parts.negative ? -units : units, -parts.scale(), -parts.scale());
}

bool ExactNumber::addNarrow(const ExactNumber& term, std::int64_t times) {
    if (wide_ || term.wide_) {
        return false;
    }
    if (term.units_ == 0) {
        return true;
    }
    if (widthOf(magnitudeOf(term.units_)) + widthOf(Magnitude{rdf::magnitudeOf(times)}) >
        narrowBits) {
        return false;
    }
    if (units_ == 0) {
        twos_ = term.twos_;
        fives_ = term.fives_;
    }
    const int twos = std::min(twos_, term.twos_);
    const int fives = std::min(fives_, term.fives_);
    Narrow own = units_;
    Narrow added = term.units_ * times;
    if (!scaleNarrow(own, twos_ - twos, fives_ - fives) ||
        !scaleNarrow(added, term.twos_ - twos, term.fives_ - fives) ||
        magnitudeOf(own + added) >> narrowBits != 0) {
        return false;
    }
    units_ = own + added;
    twos_ = twos;
    fives_ = fives;
    return true;
}

void ExactNumber::addWide(const ExactNumber& term, std::int64_t times) {
    const int twos = std::min(twos_, term.twos_);
    const int fives = std::min(fives_, term.fives_);
    *this =
        Wide::make(Wide::at(*this, twos, fives) + Wide::at(term, twos, fives) * times, twos, fives);
}

ExactNumber operator*(const ExactNumber& left, const ExactNumber& right) {
    using Wide = ExactNumber::Wide;
    checkSize(std::abs(std::int64_t{left.twos_} + right.twos_));
    checkSize(std::abs(std::int64_t{left.fives_} + right.fives_));
    const int twos = left.twos_ + right.twos_;
    const int fives = left.fives_ + right.fives_;
    if (left.wide_ || right.wide_ ||
        widthOf(magnitudeOf(left.units_)) + widthOf(magnitudeOf(right.units_)) > narrowBits) {
        return Wide::make(Wide::of(left) * Wide::of(right), twos, fives);
    }
    ExactNumber product;
    product.units_ = left.units_ * right.units_;
    product.twos_ = twos;
    product.fives_ = fives;
    return product;
}

int ExactNumber::sign() const {
    if (wide_) {
        return wide_->units.sign();
    }
    return units_ < 0 ? -1 : (units_ > 0 ? 1 : 0);
}

std::optional<rdf::Decimal> ExactNumber::toDecimal() const {
    const int scale = std::max({0, -twos_, -fives_});
    Narrow units = units_;
    if (wide_ || !scaleNarrow(units, twos_ + scale, fives_ + scale) ||
        units != static_cast<std::int64_t>(units)) {
        return std::nullopt;
    }
    return rdf::Decimal{static_cast<std::int64_t>(units), scale}.trimmed();
}

std::string ExactNumber::toString() const {
    const auto [units, scale] = Wide::decimal(*this);
    std::string text = sign() < 0 ? "-" : "";
    rdf::appendScaled(text, units.str(), scale);
    return text;
}

Unrounded quotient(const ExactNumber& dividend, const ExactNumber& divisor) {
    if (dividend.sign() == 0) {
        return {};
    }
    const int fives = std::min(dividend.fives_, divisor.fives_);
    Narrow above = dividend.units_;
    Narrow below = divisor.units_;
    Unrounded result;
    if (!dividend.wide_ && !divisor.wide_ && scaleNarrow(above, 0, dividend.fives_ - fives) &&
        scaleNarrow(below, 0, divisor.fives_ - fives) && widthOf(magnitudeOf(below)) <= 64) {
        result = divideToBits(magnitudeOf(above), magnitudeOf(below));
    } else {
        const auto [numerator, denominator] = ExactNumber::Wide::ratio(dividend, divisor);
        result = divideToBits(numerator, denominator);
    }
    result.negative = dividend.sign() != divisor.sign();
    result.exponent += dividend.twos_ - divisor.twos_;
    return result;
}

Unrounded rootOfQuotient(const ExactNumber& dividend, const ExactNumber& divisor) {
    if (dividend.sign() == 0) {
        return {};
    }
    auto [numerator, denominator] = ExactNumber::Wide::ratio(dividend, divisor);
    // The square gets 124 to 126 bits, and an even exponent.
    int shift = widthOf(denominator) + 124 - widthOf(numerator);
    shift += (dividend.twos_ - divisor.twos_ - shift) & 1;
    (shift >= 0 ? numerator : denominator) <<= std::abs(shift);
    const Integer root = sqrt(numerator / denominator);
    const bool exact = root * root * denominator == numerator;
    return {.bits = static_cast<std::uint64_t>(root) | (exact ? 0 : 1),
            .exponent = (dividend.twos_ - divisor.twos_ - shift) / 2};
}

ExactNumber decimalQuotient(const ExactNumber& dividend, const ExactNumber& divisor) {
    using Wide = ExactNumber::Wide;
    if (dividend.sign() == 0) {
        return {};
    }
    const int sign = dividend.sign() * divisor.sign();
    const auto above = dividend.toDecimal();
    const auto below = divisor.toDecimal();
    if (above && below && below->scale <= quotientDigits) {
        const Magnitude numerator = rdf::magnitudeOf(above->units);
        const Magnitude denominator = rdf::magnitudeOf(below->units);
        const int places = std::max(placesFor(numerator, denominator), below->scale);
        ExactNumber result;
        result.units_ = sign * static_cast<Narrow>(divideToEven(numerator, places, denominator));
        result.twos_ = result.fives_ = below->scale - above->scale - places;
        return result;
    }
    const auto [numerator, aboveScale] = Wide::decimal(dividend);
    const auto [denominator, belowScale] = Wide::decimal(divisor);
    const int places = std::max(placesFor(numerator, denominator), belowScale);
    const int exponent = belowScale - aboveScale - places;
    return Wide::make(sign * divideToEven(numerator, places, denominator), exponent, exponent);
}

}  // namespace starql::engine
