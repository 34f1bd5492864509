// Lexical and canonical forms of XML Schema 1.1 datatypes. Parsers accept the whole lexical space,
// without surrounding blanks, and give nothing for other text. Printers append the canonical form.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "rdf/decimal.hpp"
#include "rdf/xsd_time.hpp"

namespace starql::rdf {

/// The datatypes whose lexical space is known.
enum class Datatype : std::uint8_t {
    Other,
    String,
    LangString,
    Boolean,
    HexBinary,
    DateTime,
    DateTimeStamp,
    Date,
    Time,
    Duration,
    DayTimeDuration,
    YearMonthDuration,
    Double,
    Float,
    Decimal,
    Integer,
    Long,
    Int,
    Short,
    Byte,
    NonNegativeInteger,
    PositiveInteger,
    NonPositiveInteger,
    NegativeInteger,
    UnsignedLong,
    UnsignedInt,
    UnsignedShort,
    UnsignedByte,
};

Datatype datatypeOf(std::string_view iri);

/// Empty for `Other`.
std::string_view iriOf(Datatype datatype);

constexpr bool isNumeric(Datatype datatype) {
    return datatype >= Datatype::Double;
}

/// Whether it is `xsd:integer` or derived from it.
constexpr bool isInteger(Datatype datatype) {
    return datatype >= Datatype::Integer;
}

/// Whether a datatype for which `isInteger` holds has the number among its values.
bool inRange(std::int64_t number, Datatype datatype);

/// Any text is valid for `Other`.
bool isValid(std::string_view lexical, Datatype datatype);

std::optional<bool> parseBoolean(std::string_view text);

/// Gives nothing for an integer beyond 64 bits; `canonicalDecimal` takes any.
std::optional<std::int64_t> parseInteger(std::string_view text);

/// Rounds to nearest, so a number out of range is an infinity or a zero.
std::optional<double> parseDouble(std::string_view text);

void appendBoolean(std::string& out, bool truth);
void appendInteger(std::string& out, std::int64_t number);

/// The fewest digits that read back as the number: `3.0E1`, `-0.0E0`, `INF`, `NaN`.
void appendDouble(std::string& out, double number);

/// The same digits of a finite number, with no exponent. The scale may be negative.
Decimal shortestDigits(double number);

/// The double that has the float's shortest digits: 70.22, not 70.22000122070312.
double widenByDigits(float number);

/// What a printer appends, as a string: `printed(appendDouble, 30.0)`.
template <typename Printer, typename T>
std::string printed(Printer append, const T& value) {
    std::string text;
    append(text, value);
    return text;
}

}  // namespace starql::rdf
