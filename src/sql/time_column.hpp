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

/// Whether the column has the times that the clocks of a zone show.
bool isLocal(ColumnType type);

/// Whether different values always stand for different instants.
bool identifiesInstants(ColumnType type, std::string_view zone);

/// `rows` in time order, from `$1` to `$2` inclusive, with the time as a new first column of type
/// `timestamptz`, or of type `timestamp` in UTC.
Statement betweenParameters(Statement rows, const TimeColumn& time);

/// How the rows of one time are ranked in the table of a stream.
struct Ranking {
    std::size_t item = 0;     ///< The table's place in FROM.
    std::string orderColumn;  ///< Unquoted; empty for none.
    bool unique = false;      ///< No two rows agree on it. Otherwise their binary images decide.

    auto operator<=>(const Ranking&) const = default;
};

/// Like `betweenParameters`, with a new last column for the rank of the table's row, from 1, by
/// which the rows of one time are sorted. Rows that the conditions reject count too.
Statement rankedBetweenParameters(Statement rows, const TimeColumn& time, const Ranking& ranking);

struct TimedRows {
    Statement rows;  ///< Only FROM and WHERE, unless a function says what it does with columns.
    TimeColumn time;

    bool operator==(const TimedRows&) const = default;
};

/// The rows within `range`, in any order, with the time as a new first column of type
/// `timestamptz`.
Statement within(TimedRows input, TimeRange range);

/// The times of the rows of all `inputs`, of which there are some, as `betweenParameters` has them.
std::string timesBetweenParameters(std::span<const TimedRows> inputs);

/// The newest time between two `timestamptz` expressions, both included, or null.
std::string newestBetween(const TimedRows& input, std::string_view first, std::string_view last);

/// One row with the oldest and the newest time of all `inputs` as `timestamptz`, or with nulls.
/// Times that are null or lie outside `TimeRange{}` do not count.
Statement extentOf(std::span<const TimedRows> inputs);

/// The same for one input or more. Where no index finds the ends, it reads each row once, not
/// twice.
Statement extentInOnePass(std::span<const TimedRows> inputs);

}  // namespace starql::sql
