#include "sql/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "rdf/calendar.hpp"
#include "sql/print.hpp"

namespace starql::sql {
namespace {

using rdf::Datatype;

/// SQL constants between which a value lies, whatever rounding a comparison with it involves.
struct Enclosure {
    std::string low;
    std::string high;

    /// The column then compares with the constant just as its literals do with the value.
    [[nodiscard]] bool exact() const { return low == high; }
};

Enclosure exactly(const std::string& constant) {
    return {constant, constant};
}

std::string_view symbolOf(Comparator comparator) {
    constexpr std::array symbols{"=", "<>", "<", "<=", ">", ">="};
    return symbols.at(static_cast<std::size_t>(comparator));
}

bool isFloating(Datatype datatype) {
    return datatype == Datatype::Double || datatype == Datatype::Float;
}

bool isFloating(ColumnType type) {
    return type == ColumnType::Double || type == ColumnType::Real;
}

bool isExact(ColumnType type) {
    return type == ColumnType::Integer || type == ColumnType::Numeric;
}

bool isDateTime(Datatype datatype) {
    return datatype == Datatype::DateTime || datatype == Datatype::DateTimeStamp;
}

bool holdsExactNumbers(const Literals& literals) {
    return isExact(literals.column.type) && rdf::isNumeric(literals.datatype) &&
           !isFloating(literals.datatype);
}

bool holdsDateTimes(const Literals& literals) {
    const ColumnType type = literals.column.type;
    return (type == ColumnType::Timestamp || type == ColumnType::TimestampTz) &&
           isDateTime(literals.datatype);
}

bool holdsDates(const Literals& literals) {
    return literals.column.type == ColumnType::Date && literals.datatype == Datatype::Date;
}

std::string numberFor(ColumnType type, double number) {
    if (isFloating(type)) {
        return fmt::format("'{}'::float8", number);
    }
    return type == ColumnType::Integer ? fmt::to_string(static_cast<std::int64_t>(number))
                                       : fmt::to_string(number);
}

/// Wider than the rounding of either side to a float.
Enclosure roughly(ColumnType type, double number) {
    const double margin = std::abs(number) * 1e-6 + 1e-30;
    const bool whole = type == ColumnType::Integer;
    return {numberFor(type, whole ? std::floor(number - margin) : number - margin),
            numberFor(type, whole ? std::ceil(number + margin) : number + margin)};
}

std::optional<Enclosure> encloseNumber(const Literals& left, std::string_view lexical,
                                       Datatype datatype) {
    constexpr double greatest = 9e18;
    constexpr double exactInFloat = 1 << 24;
    constexpr std::size_t longest = 100;
    const ColumnType type = left.column.type;
    const std::optional<double> number = rdf::parseDouble(lexical);
    if (!number || !(std::abs(*number) < greatest) || lexical.size() > longest) {
        return std::nullopt;
    }
    if (holdsExactNumbers(left) && !isFloating(datatype)) {
        const std::string digits = rdf::canonicalDecimal(lexical).value_or("");
        // A fraction would make the server convert an integer column.
        return type == ColumnType::Numeric || rdf::parseInteger(digits) ? exactly(digits)
                                                                        : roughly(type, *number);
    }
    const bool asDoubles = type == ColumnType::Double && left.datatype == Datatype::Double &&
                           datatype != Datatype::Float;
    const bool asIntegers = type == ColumnType::Integer && std::abs(*number) < exactInFloat &&
                            *number == std::floor(*number);
    return asDoubles || asIntegers ? exactly(numberFor(type, *number)) : roughly(type, *number);
}

std::optional<Enclosure> encloseMoment(ColumnType type, std::optional<rdf::Moment> moment) {
    if (!moment || !rdf::hasPlainYear(moment->utc())) {
        return std::nullopt;
    }
    const rdf::Moment utc{.local = moment->utc()};
    if (type == ColumnType::Date && utc.local % oneDay == 0) {
        return exactly(fmt::format("'{}'::date", rdf::printed(rdf::appendDate, utc)));
    }
    return exactly(
        fmt::format("'{}{}", rdf::printed(rdf::appendDateTime, utc),
                    type == ColumnType::TimestampTz ? "Z'::timestamptz" : "'::timestamp"));
}

std::optional<Enclosure> enclose(const Literals& left, std::string_view lexical,
                                 Datatype datatype) {
    const ColumnType type = left.column.type;
    if (!rdf::isValid(lexical, datatype)) {
        return std::nullopt;
    }
    if ((isExact(type) || isFloating(type)) && rdf::isNumeric(left.datatype) &&
        rdf::isNumeric(datatype)) {
        return encloseNumber(left, lexical, datatype);
    }
    if (holdsDateTimes(left) && isDateTime(datatype)) {
        return encloseMoment(type, rdf::parseDateTime(lexical));
    }
    if (holdsDates(left) && datatype == Datatype::Date) {
        return encloseMoment(type, rdf::parseDate(lexical));
    }
    if (type == ColumnType::Boolean && left.datatype == Datatype::Boolean &&
        datatype == Datatype::Boolean) {
        return exactly(rdf::parseBoolean(lexical).value_or(false) ? "true" : "false");
    }
    return std::nullopt;
}

std::optional<std::string> compared(std::string_view column, Comparator comparator,
                                    const Enclosure& value) {
    if (value.exact()) {
        return fmt::format("{} {} {}", column, symbolOf(comparator), value.low);
    }
    switch (comparator) {
    case Comparator::Equal:
        return fmt::format("{} BETWEEN {} AND {}", column, value.low, value.high);
    case Comparator::Less:
    case Comparator::LessOrEqual: return fmt::format("{} <= {}", column, value.high);
    case Comparator::Greater:
    case Comparator::GreaterOrEqual: return fmt::format("{} >= {}", column, value.low);
    case Comparator::NotEqual: break;
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> impliedBy(const Literals& left, Comparator comparator,
                                     const rdf::Term& constant, bool orNaN) {
    const auto value = enclose(left, constant.text, rdf::datatypeOf(constant.datatype));
    auto condition = value ? compared(left.sql, comparator, *value) : std::nullopt;
    // To the server, NaN is the greatest number.
    const bool leavesOutNaN =
        comparator == Comparator::Less || comparator == Comparator::LessOrEqual;
    if (condition && orNaN && leavesOutNaN && isFloating(left.datatype) &&
        left.column.type != ColumnType::Integer) {
        return disjunction(std::array{*condition, equals(left.sql, "'NaN'")});
    }
    return condition;
}

std::optional<std::string> impliedBy(const Literals& left, Comparator comparator,
                                     const Literals& right) {
    const bool alike = left.column.type == right.column.type;
    if ((holdsExactNumbers(left) && holdsExactNumbers(right)) ||
        (alike && holdsDateTimes(left) && holdsDateTimes(right)) ||
        (holdsDates(left) && holdsDates(right))) {
        return compared(left.sql, comparator, exactly(right.sql));
    }
    return std::nullopt;
}

std::optional<std::string> impliedByLexicalForm(const Literals& natural, std::string_view lexical) {
    const ColumnType type = natural.column.type;
    if (type == ColumnType::PaddedText || type == ColumnType::Text) {
        // The column's own equality may ignore padding or case, but it holds of equal texts.
        return lexical.find('\0') == std::string_view::npos
                   ? std::optional(equals(natural.sql, quoteString(lexical)))
                   : std::nullopt;
    }
    if (type == ColumnType::Binary && rdf::isValid(lexical, Datatype::HexBinary)) {
        return equals(natural.sql, quoteString(fmt::format("\\x{}", lexical)) + "::bytea");
    }
    const auto value = enclose(natural, lexical, natural.datatype);
    return value ? compared(natural.sql, Comparator::Equal, *value) : std::nullopt;
}

}  // namespace starql::sql
