#include "rdf/xsd.hpp"
#include "base/characters.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <random>
#include <utility>

#include <gtest/gtest.h>

namespace starql::rdf {
namespace {

/// Lexical forms with their canonical forms, which are empty for invalid ones.
using Forms = std::initializer_list<std::pair<std::string_view, std::string_view>>;

template <typename Parse, typename Append>
void expectForms(Parse parse, Append append, Forms forms) {
    for (const auto& [lexical, canonical] : forms) {
        const auto value = parse(lexical);
        EXPECT_EQ(value ? printed(append, *value) : "", canonical) << lexical;
    }
}

TEST(Xsd, Doubles) {
    expectForms(parseDouble, appendDouble,
                {{"30", "3.0E1"},
                 {"+.5e-2", "5.0E-3"},
                 {"1.", "1.0E0"},
                 {"-0", "-0.0E0"},
                 {"70.22", "7.022E1"},
                 {"+INF", "INF"},
                 {"-INF", "-INF"},
                 {"NaN", "NaN"},
                 {"1e999", "INF"},
                 {"-1e-999", "-0.0E0"},
                 {"1e99999999999999999999", "INF"},
                 {"4.9e-324", "5.0E-324"},
                 {"inf", ""},
                 {"-NaN", ""},
                 {"1e", ""},
                 {"e1", ""},
                 {"0x1p3", ""},
                 {" 1", ""},
                 {"+-1", ""},
                 {"", ""}});
}

TEST(Xsd, IntegersDecimalsAndBooleans) {
    expectForms(parseInteger, appendInteger,
                {{"+007", "7"},
                 {"-0", "0"},
                 {"-9223372036854775808", "-9223372036854775808"},
                 {"9223372036854775808", ""},
                 {"+-1", ""},
                 {"1.0", ""},
                 {"+", ""}});
    expectForms(parseDecimal, appendDecimal,
                {{"12.50", "12.5"},
                 {"+042.0", "42"},
                 {"-.001", "-0.001"},
                 {"-0.0", "0"},
                 {"100", "100"},
                 {".", ""},
                 {"1e3", ""},
                 {"1.2.3", ""},
                 {"99999999999999999999", ""}});
    expectForms(parseBoolean, appendBoolean, {{"1", "true"}, {"false", "false"}, {"TRUE", ""}});
    EXPECT_EQ(canonicalDecimal("-099999999999999999999.10"), "-99999999999999999999.1");
}

TEST(Xsd, DatesAndTimes) {
    expectForms(parseDateTime, appendDateTime,
                {{"2020-01-02T03:04:05", "2020-01-02T03:04:05"},
                 {"2020-01-02T03:04:05.500+00:00", "2020-01-02T03:04:05.5Z"},
                 {"1969-12-31T23:59:59.9999999-05:30", "1969-12-31T23:59:59.999999-05:30"},
                 {"2020-02-29T24:00:00Z", "2020-03-01T00:00:00Z"},
                 {"-0044-03-15T12:00:00", "-0044-03-15T12:00:00"},
                 {"120400-02-29T00:00:00", "120400-02-29T00:00:00"},
                 {"2100-02-29T00:00:00", ""},
                 {"2020-01-02 03:04:05", ""},
                 {"2020-01-02T24:00:01", ""},
                 {"2020-01-02T03:04:05+14:01", ""},
                 {"2020-01-02T03:04:05.", ""},
                 {"02020-01-02T03:04:05", ""},
                 {"999999-01-02T03:04:05", ""},
                 {"2020-01-02T03:04", ""}});
    expectForms(parseDate, appendDate,
                {{"0000-01-01", "0000-01-01"},
                 {"2020-01-02-01:00", "2020-01-02-01:00"},
                 {"2020-13-01", ""},
                 {"", ""}});
    expectForms(parseTime, appendTime,
                {{"24:00:00", "00:00:00"}, {"03:04:00+02:00", "03:04:00+02:00"}, {"3:04:00", ""}});
    EXPECT_EQ(parseDateTime("1970-01-01T01:00:01+01:00")->utc(), oneSecond);
    EXPECT_EQ(parseDate("2000-01-01")->local, 946'684'800 * oneSecond);
}

TEST(Xsd, Durations) {
    expectForms(parseDuration, appendDuration,
                {{"P14M", "P1Y2M"},
                 {"PT36H", "P1DT12H"},
                 {"-P1MT1M0.50S", "-P1MT1M0.5S"},
                 {"-P0D", "PT0S"},
                 {"P", ""},
                 {"PT", ""},
                 {"P1DT", ""},
                 {"P1H", ""},
                 {"P1D1Y", ""},
                 {"P1.5D", ""},
                 {"P-1D", ""},
                 {"P999999999Y", ""},
                 {"P999999999999D", ""}});
}

TEST(Xsd, ValidityOfDerivedDatatypes) {
    using enum Datatype;
    const struct {
        Datatype datatype;
        std::string_view valid;
        std::string_view invalid;
    } cases[] = {{Byte, "-128", "128"},
                 {Integer, "99999999999999999999", "1.0"},
                 {Long, "9223372036854775807", "9223372036854775808"},
                 {UnsignedLong, "18446744073709551615", "18446744073709551616"},
                 {PositiveInteger, "99999999999999999999", "0"},
                 {NonPositiveInteger, "-99999999999999999999", "99999999999999999999"},
                 {DateTimeStamp, "2020-01-01T00:00:00Z", "2020-01-01T00:00:00"},
                 {DayTimeDuration, "PT1M", "P1M"},
                 {YearMonthDuration, "P1M", "PT1M"},
                 {HexBinary, "89aB", "89A"}};
    for (const auto& [datatype, valid, invalid] : cases) {
        EXPECT_TRUE(isValid(valid, datatype)) << valid;
        EXPECT_FALSE(isValid(invalid, datatype)) << invalid;
        EXPECT_EQ(datatypeOf(iriOf(datatype)), datatype);
    }
}

template <typename Float>
std::string shortest(Float number) {
    std::array<char, 32> text{};
    return {text.data(),
            std::to_chars(text.begin(), text.end(), number, std::chars_format::scientific).ptr};
}

TEST(Xsd, ShortcutsGiveTheShortestDigits) {
    std::mt19937_64 random(1);
    for (int round = 0; round < 20'000; ++round) {
        const auto units = static_cast<std::int64_t>(random()) >> (random() % 64);
        const double number = toDouble({units, static_cast<int>(random() % 25)});
        const Decimal digits = shortestDigits(number);
        ASSERT_EQ(toDouble(digits), number);
        const std::string text = printed(appendDecimal, digits);
        const std::size_t first = text.find_first_of("123456789");
        const std::string significant =
            first == std::string::npos
                ? "0"
                : text.substr(first, text.find_last_of("123456789") - first + 1);
        const std::string expected = shortest(std::abs(number));
        ASSERT_EQ(std::ranges::count_if(significant, isDigit),
                  std::ranges::count_if(expected.substr(0, expected.find('e')), isDigit));
        const auto single = static_cast<float>(number);
        ASSERT_EQ(shortest(widenByDigits(single)), shortest(single));
    }
}

}  // namespace
}  // namespace starql::rdf
