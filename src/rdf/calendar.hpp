// The proleptic Gregorian calendar, in which year 0 is 1 BC.
#pragma once

#include <chrono>
#include <cstdint>

#include "base/time.hpp"

namespace starql::rdf {

constexpr Duration oneMinute = 60 * oneSecond;
constexpr Duration oneHour = 60 * oneMinute;

// The calendar repeats every 400 years, which extends <chrono> beyond the year 32767.
constexpr std::int64_t yearsInEra = 400;
constexpr std::int64_t daysInEra = 146'097;

constexpr std::int64_t floorDivide(std::int64_t dividend, std::int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

constexpr Duration timeOfDay(Instant time) {
    return time - floorDivide(time, oneDay) * oneDay;
}

struct CalendarDay {
    std::int64_t year = 0;
    unsigned month = 1;
    unsigned day = 1;
};

constexpr CalendarDay dayOf(Instant time) {
    const std::int64_t days = floorDivide(time, oneDay);
    const std::int64_t era = floorDivide(days, daysInEra);
    const std::chrono::year_month_day date(
        std::chrono::sys_days(std::chrono::days(days - era * daysInEra)));
    return {static_cast<int>(date.year()) + era * yearsInEra, static_cast<unsigned>(date.month()),
            static_cast<unsigned>(date.day())};
}

/// Whether the year is from 1 to 9999. Each SQL system writes the others in its own way.
constexpr bool hasPlainYear(Instant time) {
    constexpr int lastYear = 9999;
    const std::int64_t year = dayOf(time).year;
    return year >= 1 && year <= lastYear;
}

}  // namespace starql::rdf
