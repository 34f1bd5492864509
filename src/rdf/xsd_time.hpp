// The dates, times and durations of XML Schema 1.1, to the microsecond. Further digits are cut off.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace starql::rdf {

/// Years beyond it, either way, are refused. Year 0 is 1 BC.
constexpr int maxYear = 250'000;

/// A date-time; a date, as its midnight; or a time of day, as on 1 January 1970.
struct Moment {
    Instant local = 0;          ///< What the clock shows, read as UTC.
    std::optional<int> offset;  ///< Minutes east of UTC; none if there is no zone.

    /// A moment without a zone is taken to be in UTC.
    [[nodiscard]] Instant utc() const { return local - 60 * oneSecond * offset.value_or(0); }
    bool operator==(const Moment&) const = default;
};

/// An `xsd:duration`. The parts never have opposite signs.
struct XsdDuration {
    std::int32_t months = 0;
    Duration microseconds = 0;

    bool operator==(const XsdDuration&) const = default;
};

std::optional<Moment> parseDateTime(std::string_view text);
std::optional<Moment> parseDate(std::string_view text);
std::optional<Moment> parseTime(std::string_view text);

/// Also gives nothing if a part overflows.
std::optional<XsdDuration> parseDuration(std::string_view text);

/// The offset is kept, and written `Z` if it is zero.
void appendDateTime(std::string& out, const Moment& moment);
void appendDate(std::string& out, const Moment& moment);
void appendTime(std::string& out, const Moment& moment);
void appendZone(std::string& out, std::optional<int> offset);
void appendDuration(std::string& out, const XsdDuration& duration);

/// The first day of a month, in days from 1970. Months before 1 or after 12 lie in other years.
std::int64_t firstDayOf(std::int64_t year, std::int64_t month);

}  // namespace starql::rdf
