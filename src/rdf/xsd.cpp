#include "rdf/xsd.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "rdf/vocabulary.hpp"

namespace starql::rdf {
namespace {

constexpr std::int64_t least = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t greatest = std::numeric_limits<std::int64_t>::max();
constexpr double infinity = std::numeric_limits<double>::infinity();

struct Description {
    std::string_view iri;
    std::int64_t min = least;
    std::int64_t max = greatest;
};

/// In the order of `Datatype`.
constexpr std::array<Description, static_cast<std::size_t>(Datatype::UnsignedByte) + 1>
    descriptions = {{
        {""},
        {xsd::string},
        {langString},
        {xsd::boolean},
        {xsd::hexBinary},
        {xsd::dateTime},
        {"http://www.w3.org/2001/XMLSchema#dateTimeStamp"},
        {xsd::date},
        {xsd::time},
        {xsd::duration},
        {"http://www.w3.org/2001/XMLSchema#dayTimeDuration"},
        {"http://www.w3.org/2001/XMLSchema#yearMonthDuration"},
        {xsd::doubleFloat},
        {xsd::singleFloat},
        {xsd::decimal},
        {xsd::integer},
        {"http://www.w3.org/2001/XMLSchema#long"},
        {"http://www.w3.org/2001/XMLSchema#int", INT32_MIN, INT32_MAX},
        {"http://www.w3.org/2001/XMLSchema#short", INT16_MIN, INT16_MAX},
        {"http://www.w3.org/2001/XMLSchema#byte", INT8_MIN, INT8_MAX},
        {"http://www.w3.org/2001/XMLSchema#nonNegativeInteger", 0},
        {"http://www.w3.org/2001/XMLSchema#positiveInteger", 1},
        {"http://www.w3.org/2001/XMLSchema#nonPositiveInteger", least, 0},
        {"http://www.w3.org/2001/XMLSchema#negativeInteger", least, -1},
        {"http://www.w3.org/2001/XMLSchema#unsignedLong", 0},
        {"http://www.w3.org/2001/XMLSchema#unsignedInt", 0, UINT32_MAX},
        {"http://www.w3.org/2001/XMLSchema#unsignedShort", 0, UINT16_MAX},
        {"http://www.w3.org/2001/XMLSchema#unsignedByte", 0, UINT8_MAX},
    }};

bool isWholeNumber(std::string_view text) {
    return isDecimal(text) && text.find('.') == std::string_view::npos;
}

bool isValidInteger(std::string_view text, Datatype datatype) {
    if (const auto number = parseInteger(text)) {
        return inRange(*number, datatype);
    }
    if (!isWholeNumber(text) || datatype == Datatype::Long) {
        return false;
    }
    if (datatype == Datatype::UnsignedLong) {
        const std::string digits = *canonicalDecimal(text);
        std::uint64_t number = 0;
        return std::from_chars(digits.data(), digits.data() + digits.size(), number).ec ==
               std::errc{};
    }
    return inRange(text.starts_with('-') ? least : greatest, datatype);
}

bool isHexBinary(std::string_view text) {
    return text.size() % 2 == 0 &&
           text.find_first_not_of("0123456789ABCDEFabcdef") == std::string_view::npos;
}

/// The magnitude of a number that is too large or too small for a double.
double beyondRange(std::string_view mantissa, std::string_view exponent) {
    const auto point = static_cast<std::int64_t>(std::min(mantissa.find('.'), mantissa.size()));
    const auto first = static_cast<std::int64_t>(mantissa.find_first_of("123456789"));
    const auto power = parseInteger(exponent);
    const bool large = power ? *power > first - point : !exponent.starts_with('-');
    return large ? infinity : 0.0;
}

using Buffer = std::array<char, 32>;

/// The shortest form `-d.ddde+dd`.
template <typename Float>
std::string_view scientific(Buffer& buffer, Float number) {
    return {buffer.data(),
            std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::scientific).ptr};
}

}  // namespace

Datatype datatypeOf(std::string_view iri) {
    const auto* found = std::ranges::find(descriptions, iri, &Description::iri);
    return found == descriptions.end() ? Datatype::Other
                                       : static_cast<Datatype>(found - descriptions.begin());
}

std::string_view iriOf(Datatype datatype) {
    return descriptions[static_cast<std::size_t>(datatype)].iri;
}

bool inRange(std::int64_t number, Datatype datatype) {
    const Description& description = descriptions[static_cast<std::size_t>(datatype)];
    return description.min <= number && number <= description.max;
}

bool isValid(std::string_view lexical, Datatype datatype) {
    switch (datatype) {
    case Datatype::Other:
    case Datatype::String:
    case Datatype::LangString: return true;
    case Datatype::Boolean: return parseBoolean(lexical).has_value();
    case Datatype::HexBinary: return isHexBinary(lexical);
    case Datatype::DateTime: return parseDateTime(lexical).has_value();
    case Datatype::DateTimeStamp:
        return parseDateTime(lexical).value_or(Moment{}).offset.has_value();
    case Datatype::Date: return parseDate(lexical).has_value();
    case Datatype::Time: return parseTime(lexical).has_value();
    case Datatype::Duration: return parseDuration(lexical).has_value();
    case Datatype::DayTimeDuration:
        return parseDuration(lexical) && lexical[lexical.find_first_of("YMDT")] != 'Y' &&
               lexical[lexical.find_first_of("YMDT")] != 'M';
    case Datatype::YearMonthDuration:
        return parseDuration(lexical) && lexical.find_first_of("DT") == std::string_view::npos;
    case Datatype::Double:
    case Datatype::Float: return parseDouble(lexical).has_value();
    case Datatype::Decimal: return isDecimal(lexical);
    default: return isValidInteger(lexical, datatype);
    }
}

std::optional<bool> parseBoolean(std::string_view text) {
    if (text == "true" || text == "1") {
        return true;
    }
    if (text == "false" || text == "0") {
        return false;
    }
    return std::nullopt;
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size()) {
        return std::nullopt;
    }
    return number;
}

std::optional<double> parseDouble(std::string_view text) {
    if (text == "NaN") {
        return std::numeric_limits<double>::quiet_NaN();
    }
    const double sign = text.starts_with('-') ? -1 : 1;
    const std::string_view magnitude = text.substr(sign < 0 || text.starts_with('+') ? 1 : 0);
    if (magnitude == "INF") {
        return sign * infinity;
    }
    const std::size_t mark = text.find_first_of("eE");
    const std::string_view mantissa = text.substr(0, mark);
    const std::string_view exponent = mark == std::string_view::npos ? "0" : text.substr(mark + 1);
    if (!isDecimal(mantissa) || !isWholeNumber(exponent)) {
        return std::nullopt;
    }
    double number = 0;
    if (std::from_chars(magnitude.data(), magnitude.data() + magnitude.size(), number).ec !=
        std::errc{}) {
        number = beyondRange(mantissa, exponent);
    }
    return sign * number;
}

void appendBoolean(std::string& out, bool truth) {
    out += truth ? "true" : "false";
}

void appendInteger(std::string& out, std::int64_t number) {
    Buffer buffer;
    const char* end = std::to_chars(buffer.begin(), buffer.end(), number).ptr;
    out.append(buffer.data(), static_cast<std::size_t>(end - buffer.data()));
}

void appendDouble(std::string& out, double number) {
    if (std::isnan(number)) {
        out += "NaN";
        return;
    }
    if (std::isinf(number)) {
        out += number < 0 ? "-INF" : "INF";
        return;
    }
    Buffer buffer;
    const std::string_view text = scientific(buffer, number);
    const std::size_t mark = text.rfind('e');
    out += text.substr(0, mark);
    out += text.find('.') == std::string_view::npos ? ".0E" : "E";
    appendInteger(out, *parseInteger(text.substr(mark + 1)));
}

Decimal shortestDigits(double number) {
    // Measurements mostly have few decimal places, and no other 15 digits give the same double.
    constexpr double million = 1e6;
    if (std::abs(number) < static_cast<double>(exactInDouble) / million) {
        const auto units = static_cast<std::int64_t>(number * million + std::copysign(0.5, number));
        if (static_cast<double>(units) / million == number) {
            return Decimal{units, 6}.trimmed();
        }
    }
    Buffer buffer;
    const std::string_view text = scientific(buffer, std::abs(number));
    const std::size_t mark = text.rfind('e');
    int exponent = 0;
    std::from_chars(&text[mark + 2], text.data() + text.size(), exponent);
    Decimal result{text[0] - '0', text[mark + 1] == '-' ? exponent : -exponent};
    for (std::size_t place = 2; place < mark; ++place) {
        result.units = result.units * 10 + (text[place] - '0');
        ++result.scale;
    }
    result.units = number < 0 ? -result.units : result.units;
    return result;
}

double widenByDigits(float number) {
    const double wide = number;
    if (!std::isfinite(number) || number == 0) {
        return wide;
    }
    // No two numbers of six digits give the same float, so one that gives this is the shortest.
    if (std::abs(wide) >= 1e-6 && std::abs(wide) < 1e6) {
        double power = 1;
        while (std::abs(wide) * power < 1e5) {
            power *= 10;
        }
        const auto units = static_cast<std::int64_t>(wide * power + std::copysign(0.5, wide));
        const double candidate = static_cast<double>(units) / power;
        if (static_cast<float>(candidate) == number) {
            return candidate;
        }
    }
    Buffer buffer;
    const std::string_view text = scientific(buffer, number);
    double result = 0;
    std::from_chars(text.data(), text.data() + text.size(), result);
    return result;
}

}  // namespace starql::rdf
