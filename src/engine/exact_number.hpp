// Sums and products of integers, decimals and doubles without rounding.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "rdf/decimal.hpp"

namespace starql::engine {

/// A real number to 62 bits or more, the last of which is set if any later one is. That is enough
/// to round it correctly.
struct Unrounded {
    bool negative = false;
    std::uint64_t bits = 0;
    int exponent = 0;  ///< Of two.

    [[nodiscard]] double toDouble() const;
    [[nodiscard]] float toFloat() const;
};

/// A number `units * 2^twos * 5^fives`. The units take 128 bits for as long as they can.
/// Operations throw 54000 on units of more than `maxDigits` digits.
class ExactNumber {
public:
    static constexpr int maxDigits = 10'000;
    /// Narrow units stay below this power of two, so that the sum of two cannot overflow.
    static constexpr int narrowBits = 126;

    ExactNumber() = default;
    explicit ExactNumber(std::int64_t number) : units_(number) {}
    explicit ExactNumber(rdf::Decimal number)
        : units_(number.units), twos_(-number.scale), fives_(-number.scale) {}

    /// The number must be finite.
    static ExactNumber ofDouble(double number) {
        const auto bits = std::bit_cast<std::uint64_t>(number);
        const auto exponent = static_cast<int>((bits >> 52) & 0x7FF);
        const std::uint64_t one = std::uint64_t{1} << 52;
        const std::uint64_t significand = (bits & (one - 1)) | (exponent == 0 ? 0 : one);
        if (significand == 0) {
            return {};
        }
        const int zeros = std::countr_zero(significand);
        const auto magnitude = static_cast<std::int64_t>(significand >> zeros);
        ExactNumber result(number < 0 ? -magnitude : magnitude);
        result.twos_ = (exponent == 0 ? 1 : exponent) - 1075 + zeros;
        return result;
    }

    /// The text must be a valid `xsd:decimal`.
    static ExactNumber ofText(std::string_view text);

    /// Adds `times * term`.
    void add(const ExactNumber& term, std::int64_t times = 1) {
        if (!addAligned(term, times) && !addNarrow(term, times)) [[unlikely]] {
            addWide(term, times);
        }
    }

    friend ExactNumber operator*(const ExactNumber& left, const ExactNumber& right);

    /// -1, 0 or 1.
    [[nodiscard]] int sign() const;

    /// With a scale of zero or more. It may give nothing even for a number that would fit.
    [[nodiscard]] std::optional<rdf::Decimal> toDecimal() const;

    /// The canonical `xsd:decimal`.
    [[nodiscard]] std::string toString() const;

    // The divisor must not be zero.
    friend Unrounded quotient(const ExactNumber& dividend, const ExactNumber& divisor);
    /// The square root of the quotient's magnitude.
    friend Unrounded rootOfQuotient(const ExactNumber& dividend, const ExactNumber& divisor);
    /// Rounded half to even, to 18 significant digits or to as many decimal places as the dividend
    /// has, whichever keeps more.
    friend ExactNumber decimalQuotient(const ExactNumber& dividend, const ExactNumber& divisor);

private:
    struct Wide;
    struct WideDeleter {
        void operator()(Wide* wide) const;
    };

    /// The usual case of a running sum: a short term whose last bit lies a little above the sum's.
    bool addAligned(const ExactNumber& term, std::int64_t times) {
        const auto shift = static_cast<unsigned>(term.twos_ - twos_);
        const auto units = static_cast<std::int64_t>(term.units_);
        std::int64_t added = 0;
        if (wide_ || term.wide_ || fives_ != term.fives_ || shift > 62 || units != term.units_ ||
            __builtin_mul_overflow(units, times, &added)) {
            return false;
        }
        const __int128_t sum = units_ + __int128_t{added} * (std::int64_t{1} << shift);
        if ((sum < 0 ? -sum : sum) >> narrowBits != 0) {
            return false;
        }
        units_ = sum;
        return true;
    }

    bool addNarrow(const ExactNumber& term, std::int64_t times);
    void addWide(const ExactNumber& term, std::int64_t times);

    __int128_t units_ = 0;
    int twos_ = 0;
    int fives_ = 0;
    std::unique_ptr<Wide, WideDeleter> wide_;  ///< If set, it holds the units.
};

}  // namespace starql::engine
