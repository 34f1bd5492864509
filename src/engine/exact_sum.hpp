// The sums behind SUM, AVG and the statistics. They are exact, so that rows can leave them again.
#pragma once

#include <array>
#include <cstdint>

#include "engine/arithmetic.hpp"
#include "engine/exact_number.hpp"
#include "engine/value.hpp"

namespace starql::engine {

/// The sum of a bag of values. Those that no number can absorb are counted apart.
class ExactSum {
public:
    /// Returns whether the value is a finite number.
    bool add(const Value& value, std::int64_t times);

    [[nodiscard]] std::int64_t count() const { return count_; }
    /// `None` if a value is no number.
    [[nodiscard]] NumericType type() const;
    [[nodiscard]] bool finite() const { return plusInfinities_ == 0 && minusInfinities_ == 0; }
    /// Of the finite numbers.
    [[nodiscard]] const ExactNumber& total() const { return total_; }

    [[nodiscard]] Value sum(TermPool& pool) const;
    [[nodiscard]] Value mean(TermPool& pool) const;

private:
    [[nodiscard]] Value floatingQuotient(std::int64_t divisor, NumericType type) const;

    ExactNumber total_;
    std::int64_t count_ = 0;
    std::array<std::int64_t, static_cast<std::size_t>(NumericType::None) + 1> countByType_{};
    // A NaN counts as one of each, which add up to NaN.
    std::int64_t plusInfinities_ = 0;
    std::int64_t minusInfinities_ = 0;
};

/// The first two moments of one variable.
class Moments {
public:
    /// Returns the value as a number, or zero if it is not finite.
    ExactNumber add(const Value& value, std::int64_t times);

    [[nodiscard]] const ExactSum& sum() const { return sum_; }

    /// The count times the sum of squared deviations from the mean.
    [[nodiscard]] ExactNumber spread() const;

    /// Of a sample; NaN if a number is not finite.
    [[nodiscard]] Value variance() const;
    [[nodiscard]] Value standardDeviation() const;

private:
    [[nodiscard]] Value dispersion(Unrounded (*divide)(const ExactNumber&,
                                                       const ExactNumber&)) const;

    ExactSum sum_;
    ExactNumber squares_;
};

/// The moments of pairs (y, x), in which a state, a date-time or a date counts in seconds. Results
/// are NaN if a number is not finite.
class JointMoments {
public:
    void add(const Value& y, const Value& x, std::int64_t times);

    [[nodiscard]] Value correlation() const;
    [[nodiscard]] Value slope() const;

private:
    template <typename Formula>
    Value statistic(Formula formula) const;

    Moments y_;
    Moments x_;
    ExactNumber products_;
};

}  // namespace starql::engine
