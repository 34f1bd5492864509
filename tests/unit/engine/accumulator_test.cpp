#include "engine/accumulator.hpp"
#include "base/characters.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

#include <boost/multiprecision/cpp_int.hpp>

#include "engine/comparison.hpp"
#include "engine/value_fixture.hpp"

namespace starql::engine {
namespace {

using algebra::AggregateFunction;
using Rational = boost::multiprecision::number<boost::multiprecision::cpp_rational_backend,
                                               boost::multiprecision::et_off>;
using Pair = std::array<Value, 2>;
using enum AggregateFunction;

class Aggregates : public ValueFixture {
public:
    [[nodiscard]] Rational exact(const Value& number) const {
        if (number.kind() == Value::Kind::Double) {
            return Rational(number.asDouble());
        }
        Rational result = 0;
        Rational divisor = 0;
        const std::string text = pool.toTerm(number).text;
        for (const char letter : text) {
            result = isDigit(letter) ? result * 10 + (letter - '0') : result;
            divisor = letter == '.' ? 1 : divisor * 10;
        }
        return (text[0] == '-' ? -result : result) / (divisor == 0 ? 1 : divisor);
    }

    /// Whether no double is nearer to `truth`, or with `root` to its signed square root.
    static bool isNearest(const Value& result, const Rational& truth, bool root = false) {
        if (result.kind() != Value::Kind::Double) {
            return false;
        }
        const double number = result.asDouble();
        const auto border = [&](double towards) {
            const Rational middle =
                (Rational(number) + Rational(std::nextafter(number, towards))) / 2;
            return root ? middle * abs(middle) : middle;
        };
        return border(-HUGE_VAL) <= truth && truth <= border(HUGE_VAL);
    }

    [[nodiscard]] bool isMean(const Value& result, const std::vector<Pair>& rows,
                              int divisor) const {
        Rational sum = 0;
        bool floating = false;
        for (const Pair& row : rows) {
            sum += exact(row[0]);
            floating = floating || row[0].kind() == Value::Kind::Double;
        }
        if (floating) {
            return isNearest(result, sum / divisor);
        }
        const Rational error = abs(exact(result) * divisor - sum);
        return divisor == 1 ? error == 0 : error * 200'000'000'000'000'000 <= abs(sum);
    }

    /// The sum of the products of two columns' deviations from their means.
    [[nodiscard]] Rational comoment(const std::vector<Pair>& rows, std::size_t first,
                                    std::size_t second) const {
        std::array<Rational, 2> means;
        for (const Pair& row : rows) {
            means[0] += exact(row[first]) / rows.size();
            means[1] += exact(row[second]) / rows.size();
        }
        Rational sum = 0;
        for (const Pair& row : rows) {
            sum += (exact(row[first]) - means[0]) * (exact(row[second]) - means[1]);
        }
        return sum;
    }

    [[nodiscard]] bool isStatistic(AggregateFunction function, const Value& result,
                                   const std::vector<Pair>& rows) const {
        if (function == Variance || function == StdDev) {
            return rows.size() < 2 ? !result.bound()
                                   : isNearest(result, comoment(rows, 0, 0) / (rows.size() - 1),
                                               function == StdDev);
        }
        const Rational joint = comoment(rows, 0, 1);
        const Rational divisor =
            comoment(rows, 1, 1) * (function == Corr ? comoment(rows, 0, 0) : 1);
        if (divisor == 0) {
            return !result.bound();
        }
        return isNearest(result, (function == Corr ? joint * abs(joint) : joint) / divisor,
                         function == Corr);
    }

    [[nodiscard]] bool isRight(AggregateFunction function, bool distinct, const Value& result,
                               std::vector<Pair> rows) const {
        std::ranges::sort(rows, [&](const Pair& left, const Pair& right) {
            const std::size_t column = left[0] == right[0] ? 1 : 0;
            return std::is_lt(order(left[column], right[column], pool));
        });
        if (distinct) {
            rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
        }
        const auto count = static_cast<int>(rows.size());
        if (rows.empty()) {
            return result == (function == Count || function == Sum ? Value::integer(0) : Value());
        }
        switch (function) {
        case Count: return result == Value::integer(count);
        case Sum: return isMean(result, rows, 1);
        case Avg: return isMean(result, rows, count);
        case Min: return result == rows.front()[0];
        case Max: return result == rows.back()[0];
        case Median: return isMean(result, {rows[(count - 1) / 2], rows[count / 2]}, 2);
        default: return isStatistic(function, result, rows);
        }
    }

    /// Sorts 0 to 4 are one kind of number each, and 5 mixes them.
    Value draw(unsigned sort) {
        const auto bits = static_cast<std::int64_t>(random());
        switch (sort == 5 ? random() % 5 : sort) {
        case 0: return Value::integer(bits % 3);
        case 1: return Value::integer(bits);
        case 2: return Value::decimal({bits >> (random() % 64), static_cast<int>(random() % 22)});
        case 3: return Value::real(static_cast<double>(bits % 100'000) / 100);
        default:
            return Value::real(
                std::ldexp(static_cast<double>(bits), static_cast<int>(random() % 200) - 160));
        }
    }

    void slide(AggregateFunction function, bool distinct, bool fifo, unsigned sort) {
        const std::size_t arity = function == Corr || function == Slope ? 2 : 1;
        Accumulator accumulator({.function = function, .distinct = distinct}, fifo, pool, &memory);
        std::vector<Pair> rows;
        for (int step = 0; step < 40; ++step) {
            if (random() % 8 >= rows.size()) {
                const Pair row = {draw(sort), arity == 2 ? draw(sort) : Value()};
                const auto times = 1 + static_cast<std::int64_t>(random() % 2);
                accumulator.add({row.data(), arity}, times);
                rows.insert(rows.end(), times, row);
            } else {
                const auto leaving =
                    rows.begin() + static_cast<int>(fifo ? 0 : random() % rows.size());
                accumulator.add({leaving->data(), arity}, -1);
                rows.erase(leaving);
            }
            if (random() % 2 == 0) {
                const Value result = accumulator.result();
                ASSERT_TRUE(isRight(function, distinct, result, rows))
                    << show(result) << " at step " << step;
            }
        }
    }

    std::mt19937_64 random{7};
};

TEST_F(Aggregates, AgreeWithRationalArithmetic) {
    for (const AggregateFunction function :
         {Count, Sum, Avg, Min, Max, Median, Variance, StdDev, Corr, Slope}) {
        for (unsigned variant = 0; variant < 24; ++variant) {
            SCOPED_TRACE(testing::Message()
                         << "function " << static_cast<int>(function) << ", variant " << variant);
            slide(function, (variant & 1) != 0, (variant & 2) != 0, variant / 4);
        }
    }
}

TEST_F(Aggregates, HaveTheTypesOfSparqlAndForgetWhatLeft) {
    const struct {
        AggregateFunction function;
        std::vector<std::string_view> held;
        std::string_view result;
    } cases[] = {
        {Count, {"string:a", "", "integer:1"}, "integer:2"},
        {Sum, {"int:1", "integer:+2"}, "integer:3"},
        {Sum, {"integer:1", "decimal:2"}, "decimal:3"},
        {Sum, {"integer:1", "float:0.1"}, "float:1.1E0"},
        {Sum, {"double:1e300", "double:1", "double:-1e300"}, "double:1.0E0"},
        {Sum, {"double:9007199254740992", "double:1"}, "double:9.007199254740992E15"},
        {Sum, {"double:9007199254740994", "double:1"}, "double:9.007199254740996E15"},
        {Sum,
         {"double:9007199254740992", "double:1", "double:1e-300"},
         "double:9.007199254740994E15"},
        {Sum, {"double:1e308", "double:1e308"}, "double:INF"},
        {Sum, {"double:-INF", "integer:1"}, "double:-INF"},
        {Sum, {"double:-INF", "double:INF"}, "double:NaN"},
        {Sum, {"integer:1", "string:1"}, ""},
        {Avg, {"integer:1", "integer:2", "integer:2"}, "decimal:1.66666666666666667"},
        {Avg, {"double:1e308", "double:1e308"}, "double:1.0E308"},
        {Avg, {"double:5e-324", "double:0"}, "double:0.0E0"},
        {Avg, {"double:1.5e-323", "double:0"}, "double:1.0E-323"},
        {Avg, {"double:NaN", "integer:1"}, "double:NaN"},
        {Median, {"integer:1", "integer:9", "integer:2"}, "decimal:2"},
        {Median, {"integer:1", "integer:9", "string:2"}, ""},
        {Max, {"integer:1", "double:NaN"}, "double:NaN"},
        {Min, {"string:b", "string:a"}, "string:a"},
        {Variance, {"double:0.1", "double:0.1", "double:0.1"}, "double:0.0E0"},
        {StdDev, {"integer:1", "double:INF"}, "double:NaN"},
    };
    const std::array visitors = {value("double:NaN"), value("double:-INF"), value("string:x"),
                                 value("double:1e-200"),
                                 value("decimal:0.000000000000000000000000000007")};
    for (const auto& [function, held, result] : cases) {
        Accumulator accumulator({function}, false, pool, &memory);
        for (const Value& visitor : visitors) {
            accumulator.add({&visitor, 1}, 3);
        }
        for (const std::string_view notation : held) {
            accumulator.add(std::array{value(notation)}, 1);
        }
        for (const Value& visitor : visitors) {
            accumulator.add({&visitor, 1}, -3);
        }
        EXPECT_TRUE(is(accumulator.result(), result));
    }
}

TEST_F(Aggregates, ConcatenateWhatTheyHoldInOrder) {
    const struct {
        std::string_view notation;
        std::int64_t multiplicity;
        std::string_view all;
        std::string_view distinct = all;
    } changes[] = {
        {"@en:b", 1, "string:b"},
        {"integer:10", 2, "string:10, 10, b", "string:10, b"},
        {"integer:9", 1, "string:9, 10, 10, b", "string:9, 10, b"},
        {"_:a", 1, ""},
        {"_:a", -1, "string:9, 10, 10, b", "string:9, 10, b"},
        {"integer:10", -2, "string:9, b"},
        {"integer:9", -1, "string:b"},
        {"string:", 1, "string:, b"},
        {"@en:b", -1, "string:"},
        {"string:", -1, "string:"},
    };
    for (const bool distinct : {false, true}) {
        Accumulator accumulator({Concat, {}, distinct, ", "}, false, pool, &memory);
        for (const auto& change : changes) {
            accumulator.add(std::array{value(change.notation)}, change.multiplicity);
            EXPECT_TRUE(is(accumulator.result(), distinct ? change.distinct : change.all));
        }
    }
}

TEST_F(Aggregates, CountInstantsInSeconds) {
    Accumulator slope({Slope}, true, pool, &memory);
    slope.add(Pair{Value::real(1), value("dateTime:2024-03-01T08:00:00Z")}, 1);
    slope.add(Pair{Value::real(4), value("dateTime:2024-03-01T08:01:00Z")}, 1);
    EXPECT_TRUE(is(slope.result(), "double:5.0E-2"));
}

TEST_F(Aggregates, KeepOnlyTheWindow) {
    for (const AggregateFunction function : {Min, Max, Median}) {
        Accumulator accumulator({function}, true, pool, &memory);
        for (std::int64_t row = 0; row < 10'000; ++row) {
            accumulator.add(std::array{Value::integer(row)}, 1);
            accumulator.add(std::array{Value::integer(row - 20)}, row < 20 ? 0 : -1);
        }
    }
    EXPECT_LT(budget.peak(), 4000U);
    EXPECT_EQ(budget.used(), 0U);
}

}  // namespace
}  // namespace starql::engine
