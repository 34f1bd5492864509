#include "algebra/lowering/times.hpp"

#include <utility>

#include "base/characters.hpp"
#include "rdf/calendar.hpp"
#include "rdf/xsd.hpp"

namespace starql::algebra::lowering {
namespace {

using rdf::oneHour;
using rdf::oneMinute;

constexpr Duration oneMillisecond = oneSecond / 1000;
constexpr Duration oneMonth = 30 * oneDay;
constexpr Duration oneYear = 365 * oneDay;

/// Only abbreviations that name one offset wherever they are in common use.
constexpr std::pair<std::string_view, std::string_view> zoneOffsets[] = {
    {"UTC", "Z"},      {"GMT", "Z"},       {"WET", "Z"},      {"WEST", "+01:00"},
    {"CET", "+01:00"}, {"CEST", "+02:00"}, {"EET", "+02:00"}, {"EEST", "+03:00"},
    {"JST", "+09:00"}, {"EST", "-05:00"},  {"EDT", "-04:00"}, {"MST", "-07:00"},
    {"MDT", "-06:00"}, {"PST", "-08:00"},  {"PDT", "-07:00"},
};

/// Those of more than one letter may also stand in the plural.
constexpr std::pair<std::string_view, Duration> units[] = {
    {"ms", oneMillisecond},
    {"msec", oneMillisecond},
    {"milli", oneMillisecond},
    {"millisecond", oneMillisecond},
    {"s", oneSecond},
    {"sec", oneSecond},
    {"second", oneSecond},
    {"m", oneMinute},
    {"min", oneMinute},
    {"minute", oneMinute},
    {"h", oneHour},
    {"hr", oneHour},
    {"hour", oneHour},
    {"d", oneDay},
    {"day", oneDay},
    {"week", 7 * oneDay},
    {"month", oneMonth},
    {"year", oneYear},
};

/// Nothing unless it is a whole number of microseconds.
std::optional<WrittenDuration> multiple(std::string_view number, Duration unit) {
    const std::optional<rdf::Decimal> factor = rdf::parseDecimal(number);
    if (!factor) {
        return std::nullopt;
    }
    Wide product = Wide{factor->units} * unit;
    for (int digit = 0; digit < factor->scale; ++digit, product /= 10) {
        if (product % 10 != 0) {
            return std::nullopt;
        }
    }
    return WrittenDuration{.microseconds = product, .calendar = unit >= oneMonth};
}

}  // namespace

std::optional<WrittenDuration> shortDuration(std::string_view text) {
    const std::size_t digits = text.find_last_of("0123456789") + 1;
    for (const auto& [name, unit] : units) {
        if (equalsIgnoringCase(text.substr(digits), name) ||
            (name.size() > 1 &&
             equalsIgnoringCase(text.substr(digits), fmt::format("{}s", name)))) {
            return multiple(text.substr(0, digits), unit);
        }
    }
    return std::nullopt;
}

std::optional<WrittenDuration> isoDuration(std::string_view text) {
    if (text.starts_with('P') && text.ends_with('W')) {
        return multiple(text.substr(1, text.size() - 2), 7 * oneDay);
    }
    const std::optional<rdf::XsdDuration> duration = rdf::parseDuration(text);
    if (!duration) {
        return std::nullopt;
    }
    // XSD counts a year as twelve months, which here are five days shorter.
    const std::size_t yearMark = text.find('Y');
    const Wide years = yearMark == std::string_view::npos
                           ? 0
                           : rdf::parseInteger(text.substr(1, yearMark - 1)).value_or(0);
    return WrittenDuration{
        .microseconds =
            years * oneYear + (duration->months - 12 * years) * oneMonth + duration->microseconds,
        .calendar = duration->months != 0};
}

std::optional<WrittenDuration> durationOf(const rdf::Term& literal) {
    switch (rdf::datatypeOf(literal.datatype)) {
    case rdf::Datatype::String:
    case rdf::Datatype::Duration:
    case rdf::Datatype::DayTimeDuration:
    case rdf::Datatype::YearMonthDuration: break;
    default: return std::nullopt;
    }
    const std::optional<WrittenDuration> length = isoDuration(literal.text);
    return length ? length : shortDuration(literal.text);
}

Duration checkedLength(WrittenDuration length, std::string_view text, Span span) {
    if (length.microseconds > maxDuration) {
        throw Error(ErrorCode::LimitExceeded, "duration \"{}\" is longer than {} years", text,
                    maxDuration / oneYear)
            .at(span);
    }
    return static_cast<Duration>(length.microseconds);
}

std::string withZoneOffset(std::string_view dateTime) {
    const std::size_t zone = dateTime.find_last_of("0123456789") + 1;
    for (const auto& [abbreviation, offset] : zoneOffsets) {
        if (equalsIgnoringCase(dateTime.substr(zone), abbreviation)) {
            return fmt::format("{}{}", dateTime.substr(0, zone), offset);
        }
    }
    return std::string(dateTime);
}

std::optional<rdf::Moment> momentOf(const rdf::Term& literal) {
    switch (rdf::datatypeOf(literal.datatype)) {
    case rdf::Datatype::String:
    case rdf::Datatype::DateTime:
    case rdf::Datatype::DateTimeStamp:
    case rdf::Datatype::Date: break;
    default: return std::nullopt;
    }
    const std::optional<rdf::Moment> moment = rdf::parseDateTime(withZoneOffset(literal.text));
    return moment ? moment : rdf::parseDate(literal.text);
}

}  // namespace starql::algebra::lowering
