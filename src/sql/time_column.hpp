// Reading rows by their time, in ways that an index on the time column can serve.
#pragma once

#include <compare>
#include <span>
#include <string>

#include "base/time.hpp"
#include "sql/column_type.hpp"
#include "sql/print.hpp"

namespace starql::sql {

struct TimeColumn {
    std::string value;                          ///< As printed.
    ColumnType type = ColumnType::TimestampTz;  ///< A timestamp, a date or a number.
    std::string zone = "UTC";                   ///< Of a `timestamp` or a `date`.
    Duration unit = oneSecond;                  ///< Of a number.

    auto operator<=>(const TimeColumn&) const = default;
};

/// Whether different values always stand for different instants.
bool identifiesInstants(ColumnType type, std::string_view zone);

/// `rows` in time order, from `$1` to `$2` inclusive, with the time as a new first column of type
/// `timestamptz`, or of type `timestamp` in UTC.
Statement betweenParameters(Statement rows, const TimeColumn& time);

struct TimedRows {
    Statement rows;  ///< Only FROM and WHERE.
    TimeColumn time;
};

/// The newest time between two `timestamptz` expressions, both included, or null.
std::string newestBetween(const TimedRows& input, std::string_view first, std::string_view last);

/// One row with the oldest and the newest time of all `inputs` as `timestamptz`, or with nulls.
/// Times that are null or lie outside `TimeRange{}` do not count.
Statement extentOf(std::span<const TimedRows> inputs);

}  // namespace starql::sql
