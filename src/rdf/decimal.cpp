#include "rdf/decimal.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/characters.hpp"
#include "rdf/xsd.hpp"

namespace starql::rdf {
namespace {

constexpr std::array exactPowersOfTen = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                         1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                         1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

}  // namespace

std::optional<DecimalParts> splitDecimal(std::string_view text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) {
        text.remove_prefix(1);
    }
    const std::size_t point = text.find('.');
    std::string_view whole = text.substr(0, point);
    std::string_view fraction = point == std::string_view::npos ? "" : text.substr(point + 1);
    if ((whole.empty() && fraction.empty()) || !std::ranges::all_of(whole, isDigit) ||
        !std::ranges::all_of(fraction, isDigit)) {
        return std::nullopt;
    }
    whole.remove_prefix(std::min(whole.find_first_not_of('0'), whole.size()));
    fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
    return DecimalParts{negative && !(whole.empty() && fraction.empty()), whole, fraction};
}

bool isDecimal(std::string_view text) {
    return splitDecimal(text).has_value();
}

std::optional<std::string> canonicalDecimal(std::string_view text) {
    const auto parts = splitDecimal(text);
    if (!parts) {
        return std::nullopt;
    }
    std::string result = parts->negative ? "-" : "";
    result += parts->whole.empty() ? "0" : parts->whole;
    if (!parts->fraction.empty()) {
        result += '.';
        result += parts->fraction;
    }
    return result;
}

std::optional<Decimal> parseDecimal(std::string_view text) {
    const auto parts = splitDecimal(text);
    if (!parts) {
        return std::nullopt;
    }
    const int sign = parts->negative ? -1 : 1;
    std::int64_t units = 0;
    for (const std::string_view digits : {parts->whole, parts->fraction}) {
        for (const char digit : digits) {
            if (__builtin_mul_overflow(units, 10, &units) ||
                __builtin_add_overflow(units, sign * (digit - '0'), &units)) {
                return std::nullopt;
            }
        }
    }
    return Decimal{units, parts->scale()};
}

void appendDecimal(std::string& out, Decimal number) {
    if (number.units < 0) {
        out += '-';
    }
    std::array<char, 20> digits{};
    char* end = std::to_chars(digits.begin(), digits.end(), magnitudeOf(number.units)).ptr;
    appendScaled(out, {digits.data(), end}, number.scale);
}

void appendScaled(std::string& out, std::string_view digits, int scale) {
    if (digits == "0") {
        out += '0';
        return;
    }
    for (; scale > 0 && digits.ends_with('0'); --scale) {
        digits.remove_suffix(1);
    }
    const auto places = static_cast<std::size_t>(std::abs(scale));
    if (scale <= 0) {
        out.append(digits).append(places, '0');
    } else if (places < digits.size()) {
        const std::size_t point = digits.size() - places;
        out.append(digits.substr(0, point)).append(1, '.').append(digits.substr(point));
    } else {
        out.append("0.").append(places - digits.size(), '0').append(digits);
    }
}

double toDouble(Decimal number) {
    // Both operands are exact, so only the division rounds.
    const auto scale = static_cast<std::size_t>(number.scale);
    if (magnitudeOf(number.units) <= std::uint64_t{1} << 53 && scale < exactPowersOfTen.size()) {
        return static_cast<double>(number.units) / exactPowersOfTen[scale];
    }
    return *parseDouble(std::to_string(number.units) + 'E' + std::to_string(-number.scale));
}

}  // namespace starql::rdf
