#include "sql/target.hpp"

#include <fmt/format.h>

namespace starql::sql {
namespace {

constexpr Phrase epochMicroseconds{"CAST(extract(epoch FROM {}) * 1000000 AS bigint)"};

std::string timedRows(const TimedRows& input, TimeRange range) {
    Statement rows = within(input, range);
    rows.columns.front() = epochMicroseconds(rows.columns.front());
    return toString(rows);
}

std::string extent(std::span<const TimedRows> inputs) {
    Statement ends = extentOf(inputs);
    for (std::string& end : ends.columns) {
        end = epochMicroseconds(end);
    }
    return toString(ends);
}

}  // namespace

Error Untranslatable::in(std::span<const std::string> mappings) const {
    return {ErrorCode::Unsupported, "{} in mapping \"{}\" cannot be translated", construct_,
            fmt::join(mappings, "\" or \"")};
}

void checkExpressionSize(std::size_t bytes) {
    constexpr std::size_t maxMegabytes = 1;
    if (bytes > maxMegabytes << 20U) {
        throw Error(ErrorCode::LimitExceeded, "translation of an expression is longer than {} MB",
                    maxMegabytes);
    }
}

Target postgresql() {
    return {
        .identifier = quoteIdentifier,
        .string = quoteString,

        .asWideInteger = {"CAST({} AS numeric)"},
        .asDecimal = {"CAST({} AS numeric)"},
        .asDouble = {"CAST({} AS float8)"},
        .asText = {"CAST({} AS text)"},
        .asJson = {"to_jsonb({})"},
        .printed = {"concat({})"},
        .shielded = {"{}"},

        .series = {"generate_series({}, {}, {})"},

        .product = {"({} * {})"},
        // As `engine::decimalQuotient`: to 18 digits or the dividend's places, and a half to even.
        .quotient =
            {"(SELECT CASE WHEN round(2 * ratio, places) = 2 * ratio AND round(ratio, places) <> "
             "ratio "
             "THEN 2 * round(ratio * 0.5, places) ELSE round(ratio, places) END "
             "FROM (SELECT {} AS dividend, {} AS divisor OFFSET 0) AS operands, "
             "LATERAL (SELECT (dividend + 0e-60) / divisor AS ratio OFFSET 0) AS exact, "
             "greatest(min_scale(dividend), 17 - CAST(split_part("
             "to_char(ratio, '9.999999999999999999999EEEE'), 'e', 2) AS integer)) AS places)"},
        .trimmed = {"trim_scale({})"},
        .decimalText = {"CAST(trim_scale({}) AS text)"},
        .floorOfDouble = {"floor({})"},

        .timeOfInstant = epochMicroseconds,
        .timeOfLocal = epochMicroseconds,
        // In two parts, because both pass through a float8.
        .instantAt = {"(to_timestamp({0} / 1000000) + {0} % 1000000 * interval '1 microsecond')"},
        .localAt = {"(timestamp 'epoch' + {0} / 1000000 * interval '1 second'"
                    " + {0} % 1000000 * interval '1 microsecond')"},
        .dateText = {"to_char({}, 'YYYY-MM-DD')"},
        .dateTimeText = {R"(rtrim(rtrim(to_char({}, 'YYYY-MM-DD"T"HH24:MI:SS.US'), '0'), '.'))"},

        .byCodePoint = {R"(({} COLLATE "C"))"},
        .collated = {R"(({} COLLATE "default"))"},
        .matches = {"({} ~ {})"},
        .upperCase = {R"((upper({} COLLATE "und-x-icu") COLLATE "C"))"},
        .lowerCase = {R"((lower({} COLLATE "und-x-icu") COLLATE "C"))"},
        .percentEncoded =
            {"(SELECT string_agg(CASE WHEN {1} THEN letter ELSE upper(regexp_replace("
             R"(encode(convert_to(letter, 'UTF8'), 'hex'), '..', E'%\\&', 'g')) END, '' )"
             "ORDER BY place) "
             "FROM unnest(string_to_array({0}, NULL)) WITH ORDINALITY AS letters (letter, place))"},

        .barrier = "MATERIALIZED ",

        .rows = [](const Statement& rows) { return toString(rows); },
        .timedRows = timedRows,
        .extent = extent,
    };
}

}  // namespace starql::sql
