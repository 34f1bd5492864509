// The SQL of Apache Spark. Nothing here depends on the time zone of its session.
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "rdf/calendar.hpp"
#include "sql/target.hpp"

namespace starql::sql {
namespace {

// Spark replaces `${name}` with a setting before it parses, in quotes too.

std::string identifier(std::string_view name) {
    if (name.find("${") != std::string_view::npos) {
        throw Untranslatable(fmt::format("name \"{}\"", name));
    }
    std::string quoted = "`";
    for (const char byte : name) {
        quoted.append(byte == '`' ? 2 : 1, byte);
    }
    return quoted + '`';
}

std::string string(std::string_view text) {
    std::string quoted = "'";
    for (const char byte : text) {
        if (byte == '\'' || byte == '\\' || (byte == '{' && quoted.back() == '$')) {
            quoted += '\\';
        }
        quoted += byte;
    }
    return quoted + '\'';
}

Target phrases() {
    return {
        .identifier = identifier,
        .string = string,

        .asWideInteger = {"CAST({} AS decimal(38, 0))"},
        .asDecimal = {"CAST({} AS decimal(38, 18))"},
        .asDouble = {"CAST({} AS double)"},
        .asText = {"CAST({} AS string)"},
        .asJson = {"CAST({} AS variant)"},
        .printed = {"CAST({} AS string)"},
        // It would send the comparison of a bare column over JDBC, with those values unquoted.
        .shielded = {"({} * 1)"},

        .series = {"explode(CASE WHEN {0} <= {1} THEN sequence({0}, {1}, {2}) END)"},

        // Its own operators would keep only six places of such wide decimals.
        .product = {"CAST(NULLIF(format_string('%.14e', CAST({} AS double) * CAST({} AS double)), "
                    "'null') AS decimal(38, 18))"},
        .quotient = {"CAST(NULLIF(format_string('%.14e', CAST({} AS double) / CAST({} AS double)), "
                     "'null') AS decimal(38, 18))"},
        .trimmed = {"{}"},
        .decimalText = {"trim(TRAILING '.' FROM trim(TRAILING '0' FROM CAST({} AS string)))"},
        // Its `floor` gives a bigint.
        .floorOfDouble = {"(rint({0}) - CASE WHEN rint({0}) > {0} THEN 1 ELSE 0 END)"},

        .timeOfInstant = {"unix_micros({})"},
        .timeOfLocal = {"CAST(CAST(CAST({} AS timestamp_ntz) - timestamp_ntz '1970-01-01'"
                        " AS decimal(20, 6)) * 1000000 AS bigint)"},
        .instantAt = {"timestamp_micros({})"},
        .localAt = {"(timestamp_ntz '1970-01-01' + {} * interval '0.000001' second)"},
        .dateText = {"CAST(CAST({} AS date) AS string)"},
        .dateTimeText = {"replace(CAST({} AS string), ' ', 'T')"},

        .byCodePoint = {"{}"},
        .collated = {"{}"},
        .matches = {"({} RLIKE {})"},
        .upperCase = {"upper({})"},
        .lowerCase = {"lower({})"},
        .percentEncoded = {"array_join(transform(regexp_extract_all({0}, '(?s).', 0), letter -> "
                           "CASE WHEN {1} THEN letter "
                           "ELSE regexp_replace(hex(letter), '(..)', '%$1') END), '')"},
    };
}

/// Of two instants with the same local time it gives the later, as PostgreSQL does. Java gives the
/// earlier, so the offset of two days on is tried first.
std::string localInUtc(const std::string& local, const std::string& zone) {
    // Offsets have the opposite sign in Java, and most abbreviations are unknown.
    if (zone.find('/') == std::string::npos) {
        throw Untranslatable(fmt::format("time zone \"{}\"", zone));
    }
    const Phrase converted{"convert_timezone({}, {}, {})"};
    const std::string later =
        fmt::format("({} - interval 48 hours)",
                    converted(string(zone), "'UTC'", local + " + interval 48 hours"));
    return fmt::format("CASE WHEN {} = {} THEN {} ELSE {} END",
                       converted("'UTC'", string(zone), later), local, later,
                       converted(string(zone), "'UTC'", local));
}

std::string timeOf(const Target& spark, const TimeColumn& time) {
    if (time.type == ColumnType::TimestampTz) {
        return spark.timeOfInstant(time.value);
    }
    if (isLocal(time.type)) {
        const std::string local = fmt::format("CAST({} AS timestamp_ntz)", time.value);
        return spark.timeOfLocal(time.zone == "UTC" ? time.value : localInUtc(local, time.zone));
    }
    return time.type == ColumnType::Integer
               ? fmt::format("(CAST({} AS bigint) * {})", time.value, time.unit)
               : fmt::format("CAST(rint({} * {}) AS bigint)", spark.asDouble(time.value),
                             time.unit);
}

/// A constant in the column's own terms, which lets Spark skip files and tell a database what to
/// send. It lies at `end` or beyond, in the direction of `outwards`, which is 1 or -1.
std::optional<std::string> rawBound(const Target& spark, const TimeColumn& time, Instant end,
                                    int outwards) {
    if (time.type != ColumnType::TimestampTz && !isLocal(time.type)) {
        return fmt::to_string(end / time.unit + outwards);
    }
    if (!rdf::hasPlainYear(end)) {
        return std::nullopt;
    }
    return isLocal(time.type) ? spark.localAt(end + outwards * oneDay) : spark.instantAt(end);
}

std::string timedRows(const Target& spark, TimedRows input, TimeRange range) {
    std::vector<std::string> names;
    input.rows.columns.insert(input.rows.columns.begin(), input.time.value);
    while (names.size() < input.rows.columns.size()) {
        names.push_back(fmt::format("c{}", names.size()));
    }
    input.time.value = names.front();
    Statement timed{
        .columns = names,
        .from = {fmt::format("({}) AS r ({})", spark.rows(input.rows), fmt::join(names, ", "))}};
    if (const auto bound = rawBound(spark, input.time, range.first, -1)) {
        timed.where.push_back(fmt::format("{} >= {}", names.front(), *bound));
    }
    if (const auto bound = rawBound(spark, input.time, range.last, 1)) {
        timed.where.push_back(fmt::format("{} <= {}", names.front(), *bound));
    }
    timed.columns.front() = timeOf(spark, input.time);
    timed.where.push_back(
        fmt::format("{} BETWEEN {} AND {}", timed.columns.front(), range.first, range.last));
    return toString(timed);
}

std::string extent(const Target& spark, std::span<const TimedRows> inputs) {
    std::vector<std::string> times;
    for (const TimedRows& input : inputs) {
        checkInterrupt();
        times.push_back(timedRows(spark, input, {}));
    }
    return toString({.columns = {"min(t)", "max(t)"},
                     .from = {fmt::format("({}) AS times (t)", fmt::join(times, " UNION ALL "))}});
}

}  // namespace

Target spark(Rewriter rewrite) {
    Target reading = phrases();
    reading.rows = [rewrite = std::move(rewrite)](const Statement& rows) {
        return rewrite(phrases(), toString(rows));
    };
    Target target = reading;
    target.timedRows = std::bind_front(timedRows, reading);
    target.extent = std::bind_front(extent, reading);
    return target;
}

}  // namespace starql::sql
