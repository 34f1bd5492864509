#include "sql/time_column.hpp"

#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "rdf/calendar.hpp"
#include "rdf/xsd.hpp"

namespace starql::sql {
namespace {

enum class End : std::uint8_t { Oldest, Newest };

/// Longer than any change of a zone's offset, and shorter than the time between two changes.
constexpr std::string_view clockChange = "interval '48 hours'";

constexpr std::string_view rankColumn = R"("starql rank")";

/// Skipped local times are read as later than some that follow them on the clock.
bool isOutOfOrder(const TimeColumn& time) {
    return isLocal(time.type) && time.zone != "UTC";
}

std::string atZone(std::string_view value, std::string_view zone) {
    return fmt::format("({} AT TIME ZONE {})", value, quoteString(zone));
}

/// The time as a `timestamp`: local, or in UTC for a number.
std::string timestampOf(const TimeColumn& time) {
    switch (time.type) {
    case ColumnType::Timestamp: return time.value;
    case ColumnType::Date: return time.value + "::timestamp";
    default:
        return fmt::format("(timestamp 'epoch' + {}::float8 * interval '{} microseconds')",
                           time.value, time.unit);
    }
}

/// The time as a `timestamptz`.
std::string instantOf(const TimeColumn& time) {
    if (time.type == ColumnType::TimestampTz) {
        return time.value;
    }
    return atZone(timestampOf(time), isLocal(time.type) ? time.zone : "UTC");
}

/// A `timestamptz` that the planner can compute. Beyond the plain years it is in whole seconds.
std::string constant(Instant time) {
    if (!rdf::hasPlainYear(time)) {
        return fmt::format("to_timestamp({})", time / oneSecond);
    }
    return fmt::format("timestamptz '{}'", rdf::printed(rdf::appendDateTime, rdf::Moment{time, 0}));
}

/// What the clocks show at `instant`, under the most extreme of the offsets in force around it.
std::string localBound(const TimeColumn& time, std::string_view instant, End end) {
    std::string local = atZone(instant, time.zone);
    if (!isOutOfOrder(time)) {
        return local;
    }
    const auto shifted = [&](char there, char back) {
        const std::string nearby = fmt::format("({} {} {})", instant, there, clockChange);
        return fmt::format("{} {} {}", atZone(nearby, time.zone), back, clockChange);
    };
    return fmt::format("{}({}, {}, {})", end == End::Oldest ? "least" : "greatest", local,
                       shifted('-', '+'), shifted('+', '-'));
}

/// Exact for integers. Other numbers get a margin for their rounding to microseconds.
std::string numericBound(const TimeColumn& time, std::string_view instant, End end) {
    // The scale keeps a quotient that is not whole from being rounded to one that is.
    const std::string seconds = fmt::format("extract(epoch FROM {})::numeric(40, 20)", instant);
    const std::string unit = fmt::format("{}.{:06}", time.unit / oneSecond, time.unit % oneSecond);
    if (time.type == ColumnType::Integer) {
        return fmt::format("{}({} / {})::bigint", end == End::Oldest ? "ceil" : "floor", seconds,
                           unit);
    }
    return fmt::format("(({} {} 0.01) / {}){}", seconds, end == End::Oldest ? '-' : '+', unit,
                       time.type == ColumnType::Numeric ? "" : "::float8");
}

/// A bound in the column's own terms. As a subquery it is computed once and not for every row.
std::string rawBound(const TimeColumn& time, std::string_view instant, End end) {
    if (time.type == ColumnType::TimestampTz) {
        return std::string(instant);
    }
    return scalar({.columns = {isLocal(time.type) ? localBound(time, instant, end)
                                                  : numericBound(time, instant, end)}});
}

void restrict(Statement& rows, const TimeColumn& time, std::string_view first,
              std::string_view last) {
    const auto between = [](std::string_view value, std::string_view low, std::string_view high) {
        return fmt::format("{0} >= {1} AND {0} <= {2}", value, low, high);
    };
    std::vector<std::string> conditions{
        between(time.value, rawBound(time, first, End::Oldest), rawBound(time, last, End::Newest))};
    // The planner tests the cheaper raw bounds first, so the conversion cannot overflow.
    if (!identifiesInstants(time.type, time.zone)) {
        conditions.push_back(between(instantOf(time), first, last));
    }
    rows.where.insert(rows.where.begin(), conditions.begin(), conditions.end());
}

Statement inTimeOrder(Statement rows, const TimeColumn& time) {
    const bool zoned = time.type == ColumnType::TimestampTz || isOutOfOrder(time);
    rows.columns.insert(rows.columns.begin(), zoned ? instantOf(time) : timestampOf(time));
    rows.orderBy = isOutOfOrder(time) ? "1" : time.value;
    return rows;
}

/// The first row in the order of `value`, which is not the first in time unless `value` is in
/// order.
std::string firstOf(Statement rows, std::string column, std::string_view value, End end) {
    rows.columns = {std::move(column)};
    rows.orderBy = fmt::format("{}{}", value, end == End::Oldest ? "" : " DESC");
    rows.firstRowOnly = true;
    return scalar(rows);
}

std::string endOf(const TimedRows& input, End end, std::string_view first, std::string_view last) {
    const TimeColumn& time = input.time;
    Statement rows = input.rows;
    restrict(rows, time, first, last);
    if (!isOutOfOrder(time)) {
        return firstOf(rows, instantOf(time), time.value, end);
    }
    const bool oldest = end == End::Oldest;
    rows.where.push_back(fmt::format("{} {} {} {} {}", time.value, oldest ? "<=" : ">=",
                                     firstOf(rows, time.value, time.value, end), oldest ? '+' : '-',
                                     clockChange));
    return firstOf(rows, instantOf(time), "1", end);
}

/// Makes one of the inputs that differ only in their conditions on one table.
std::vector<TimedRows> united(std::span<const TimedRows> inputs) {
    std::vector<TimedRows> result;
    std::map<std::pair<std::string, TimeColumn>, std::vector<std::string>> alternatives;
    for (const auto& [rows, time] : inputs) {
        if (rows.from.size() == 1) {
            alternatives[{rows.from.front(), time}].push_back(
                rows.where.empty() ? "true" : conjunction(rows.where));
        } else {
            result.push_back({rows, time});
        }
    }
    for (const auto& [table, conditions] : alternatives) {
        result.push_back(
            {{.from = {table.first}, .where = {disjunction(conditions)}}, table.second});
    }
    return result;
}

}  // namespace

bool isLocal(ColumnType type) {
    return type == ColumnType::Timestamp || type == ColumnType::Date;
}

bool identifiesInstants(ColumnType type, std::string_view zone) {
    return type == ColumnType::TimestampTz || type == ColumnType::Integer ||
           (isLocal(type) && zone == "UTC");
}

Statement betweenParameters(Statement rows, const TimeColumn& time) {
    restrict(rows, time, "$1", "$2");
    return inTimeOrder(std::move(rows), time);
}

Statement rankedBetweenParameters(Statement rows, const TimeColumn& time, const Ranking& ranking) {
    const std::string alias = aliasOf(ranking.item);
    std::vector<std::string> order;
    if (!ranking.orderColumn.empty()) {
        order.push_back(fmt::format("{}.{}", alias, quoteIdentifier(ranking.orderColumn)));
    }
    if (!ranking.unique) {
        order.push_back(fmt::format("ROW({}.*) USING *<", alias));
    }
    const bool exact = identifiesInstants(time.type, time.zone);
    Statement table{.columns = {alias + ".*",
                                fmt::format("row_number() OVER (PARTITION BY {} ORDER BY {}) AS {}",
                                            exact ? time.value : instantOf(time),
                                            fmt::join(order, ", "), rankColumn)},
                    .from = {rows.from[ranking.item]}};
    restrict(table, time, "$1", "$2");
    rows.from[ranking.item] = fmt::format("({}) {}", toString(table), alias);
    rows.columns.push_back(fmt::format("{}.{}", alias, rankColumn));
    rows = inTimeOrder(std::move(rows), time);
    rows.orderBy = fmt::format("{}, {}", exact ? time.value : "1", rows.columns.back());
    return rows;
}

Statement within(TimedRows input, TimeRange range) {
    auto& [rows, time] = input;
    restrict(rows, time, constant(range.first), constant(range.last));
    rows.columns.insert(rows.columns.begin(), instantOf(time));
    return std::move(rows);
}

std::string timesBetweenParameters(std::span<const TimedRows> inputs) {
    std::vector<std::string> parts;
    for (const auto& [rows, time] : inputs) {
        Statement times = betweenParameters(rows, time);
        if (inputs.size() == 1) {
            return toString(times);
        }
        times.columns = {instantOf(time)};
        parts.push_back(fmt::format("({})", toString(times)));
    }
    return fmt::format("{} ORDER BY 1", fmt::join(parts, " UNION ALL "));
}

std::string newestBetween(const TimedRows& input, std::string_view first, std::string_view last) {
    return endOf(input, End::Newest, first, last);
}

Statement extentOf(std::span<const TimedRows> inputs) {
    const auto column = [&](End end, std::string_view choice) {
        std::vector<std::string> candidates;
        for (const TimedRows& input : inputs) {
            candidates.push_back(endOf(input, end, constant(beginningOfTime), constant(endOfTime)));
        }
        return inputs.empty() ? "NULL::timestamptz"
                              : fmt::format("{}({})", choice, fmt::join(candidates, ", "));
    };
    return {.columns = {column(End::Oldest, "least"), column(End::Newest, "greatest")}};
}

Statement extentInOnePass(std::span<const TimedRows> inputs) {
    std::vector<std::string> parts;
    for (const TimedRows& input : united(inputs)) {
        parts.push_back(toString(within(input, {})));
    }
    return {.columns = {"min(t)", "max(t)"},
            .from = {fmt::format("({}) times (t)", fmt::join(parts, " UNION ALL "))}};
}

}  // namespace starql::sql
