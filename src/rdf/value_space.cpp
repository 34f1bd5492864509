#include "rdf/value_space.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <re2/re2.h>

#include "rdf/vocabulary.hpp"
#include "rdf/xsd.hpp"

namespace starql::rdf {
namespace {

constexpr std::string_view plainLiteral = "http://www.w3.org/1999/02/22-rdf-syntax-ns#PlainLiteral";
constexpr std::string_view owlRational = "http://www.w3.org/2002/07/owl#rational";

/// A partition of all values, ordered so that each datatype is a run of cells.
enum class Cell : std::uint8_t {
    Irrational,
    Recurring,
    Fractional,
    // Integers: each cell is named after the narrowest type that has it.
    BelowLong,
    NegativeLong,
    NegativeInt,
    NegativeShort,
    NegativeByte,
    Zero,
    Byte,
    UnsignedByte,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    AboveUnsignedLong,
    // Texts, likewise.
    Tagged,
    String,
    NormalizedString,
    Token,
    NameToken,
    Name,
    NoColonName,
    Language,
    LocalDateTime,
    ZonedDateTime,
    MixedDuration,
    DayTime,
    NoDuration,
    YearMonth,
    Date,
    Time,
    Boolean,
    Double,
    Float,
    HexBinary,
    Base64Binary,
    AnyUri,
    XmlLiteral,
    Unknown,
};

constexpr std::uint64_t bitOf(Cell cell) {
    return std::uint64_t{1} << static_cast<unsigned>(cell);
}

struct Run {
    Cell first;
    Cell last = first;

    [[nodiscard]] std::uint64_t bits() const { return 2 * bitOf(last) - bitOf(first); }
};

std::optional<Run> runOf(std::string_view datatype) {
    using enum Cell;
    const auto in = [](std::string_view space, std::string_view name) {
        return std::string(space).append(name);
    };
    const auto xs = [&](std::string_view name) { return in(xsdNamespace, name); };
    static const std::map<std::string, Run, std::less<>> runs{
        {in(owlNamespace, "real"), {Irrational, AboveUnsignedLong}},
        {std::string(owlRational), {Recurring, AboveUnsignedLong}},
        {xs("decimal"), {Fractional, AboveUnsignedLong}},
        {xs("integer"), {BelowLong, AboveUnsignedLong}},
        {xs("long"), {NegativeLong, Long}},
        {xs("int"), {NegativeInt, Int}},
        {xs("short"), {NegativeShort, Short}},
        {xs("byte"), {NegativeByte, Byte}},
        {xs("negativeInteger"), {BelowLong, NegativeByte}},
        {xs("nonPositiveInteger"), {BelowLong, Zero}},
        {xs("nonNegativeInteger"), {Zero, AboveUnsignedLong}},
        {xs("positiveInteger"), {Byte, AboveUnsignedLong}},
        {xs("unsignedLong"), {Zero, UnsignedLong}},
        {xs("unsignedInt"), {Zero, UnsignedInt}},
        {xs("unsignedShort"), {Zero, UnsignedShort}},
        {xs("unsignedByte"), {Zero, UnsignedByte}},
        {std::string(plainLiteral), {Tagged, Language}},
        {std::string(langString), {Tagged}},
        {xs("string"), {String, Language}},
        {xs("normalizedString"), {NormalizedString, Language}},
        {xs("token"), {Token, Language}},
        {xs("NMTOKEN"), {NameToken, Language}},
        {xs("Name"), {Name, Language}},
        {xs("NCName"), {NoColonName, Language}},
        {xs("language"), {Language}},
        {xs("dateTime"), {LocalDateTime, ZonedDateTime}},
        {xs("dateTimeStamp"), {ZonedDateTime}},
        {xs("duration"), {MixedDuration, YearMonth}},
        {xs("dayTimeDuration"), {DayTime, NoDuration}},
        {xs("yearMonthDuration"), {NoDuration, YearMonth}},
        {xs("date"), {Date}},
        {xs("time"), {Time}},
        {xs("boolean"), {Boolean}},
        {xs("double"), {Double}},
        {xs("float"), {Float}},
        {xs("hexBinary"), {HexBinary}},
        {xs("base64Binary"), {Base64Binary}},
        {xs("anyURI"), {AnyUri}},
        {in(rdfNamespace, "XMLLiteral"), {XmlLiteral}}};
    const auto found = runs.find(datatype);
    return found == runs.end() ? std::nullopt : std::optional(found->second);
}

/// How many of `types`, from the first on, lack the integer.
int countLacking(std::string_view digits, std::initializer_list<Datatype> types) {
    return static_cast<int>(
        std::ranges::find_if(types, [&](Datatype type) { return isValid(digits, type); }) -
        types.begin());
}

/// `number` is a canonical decimal.
Cell cellOfDecimal(const std::string& number) {
    using enum Datatype;
    if (number.find('.') != std::string::npos) {
        return Cell::Fractional;
    }
    if (number.starts_with('-')) {
        return static_cast<Cell>(static_cast<int>(Cell::NegativeByte) -
                                 countLacking(number, {Byte, Short, Int, Long}));
    }
    return static_cast<Cell>(
        static_cast<int>(Cell::Zero) +
        countLacking(number, {NonPositiveInteger, Byte, UnsignedByte, Short, UnsignedShort, Int,
                              UnsignedInt, Long, UnsignedLong}));
}

Cell cellOfString(std::string_view text) {
    // The names of XML 1.0, section 2.3.
    constexpr std::string_view start =
        R"(A-Z_a-z\x{C0}-\x{D6}\x{D8}-\x{F6}\x{F8}-\x{2FF}\x{370}-\x{37D}\x{37F}-\x{1FFF})"
        R"(\x{200C}\x{200D}\x{2070}-\x{218F}\x{2C00}-\x{2FEF}\x{3001}-\x{D7FF}\x{F900}-\x{FDCF})"
        R"(\x{FDF0}-\x{FFFD}\x{10000}-\x{EFFFF})";
    constexpr std::string_view more = R"(\-.0-9\x{B7}\x{300}-\x{36F}\x{203F}\x{2040})";
    static const std::array<RE2, 6> narrower{RE2(R"([^\t\n\r]*)"),
                                             RE2("([^ ]+( [^ ]+)*)?"),
                                             RE2(fmt::format("[:{}{}]+", start, more)),
                                             RE2(fmt::format("[:{}].*", start)),
                                             RE2("[^:]*"),
                                             RE2("[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*")};
    const auto* failed = std::ranges::find_if_not(
        narrower, [&](const RE2& pattern) { return RE2::FullMatch(text, pattern); });
    return static_cast<Cell>(static_cast<int>(Cell::String) + (failed - narrower.begin()));
}

Cell cellOfDuration(const XsdDuration& duration) {
    if (duration.months == 0) {
        return duration.microseconds == 0 ? Cell::NoDuration : Cell::DayTime;
    }
    return duration.microseconds == 0 ? Cell::YearMonth : Cell::MixedDuration;
}

std::string withoutBlanks(std::string text) {
    std::erase(text, ' ');
    return text;
}

bool isBase64(const std::string& text) {
    static const RE2 pattern(
        "([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=|[A-Za-z0-9+/][AQgw]==)?");
    return RE2::FullMatch(withoutBlanks(text), pattern);
}

/// A literal's value: its cell, and what tells it from the others there.
struct Denotation {
    Cell cell;
    std::string text;
};

std::optional<Denotation> denotationOfDecimal(std::string_view lexical) {
    const auto number = canonicalDecimal(lexical);
    return number ? std::optional(Denotation{cellOfDecimal(*number), *number}) : std::nullopt;
}

/// Numerator and denominator may have 18 digits each.
std::optional<Denotation> denotationOfFraction(const std::string& lexical) {
    static const RE2 pattern(R"(([+-]?)0*(\d{1,18})/\+?0*([1-9]\d{0,17}))");
    std::string sign;
    std::uint64_t top = 0;
    std::uint64_t bottom = 1;
    if (!RE2::FullMatch(lexical, pattern, &sign, &top, &bottom)) {
        return std::nullopt;
    }
    std::string digits = fmt::format("{}{}.", sign, top / bottom);
    std::uint64_t rest = top % bottom;
    // A denominator below 2^60 gives fewer than 60 digits, or endlessly many.
    for (int place = 0; place < 60 && rest != 0; ++place) {
        digits += static_cast<char>('0' + rest * 10 / bottom);
        rest = rest * 10 % bottom;
    }
    return rest == 0 ? denotationOfDecimal(digits + '0')
                     : Denotation{Cell::Recurring, sign == "+" ? digits.substr(1) : digits};
}

std::optional<Denotation> denotationOfPlain(const std::string& lexical) {
    const std::size_t at = lexical.rfind('@');
    if (at == std::string::npos) {
        return std::nullopt;
    }
    const Term term = languageLiteral(lexical.substr(0, at), lexical.substr(at + 1));
    return term.language.empty() ? Denotation{cellOfString(term.text), term.text}
                                 : Denotation{Cell::Tagged, term.text + '@' + term.language};
}

/// Of a literal that `isValid` accepts, whose datatype's values begin with `first`.
std::optional<Denotation> denotationOf(const Term& term, Cell first) {
    const std::string& text = term.text;
    if (first <= Cell::AboveUnsignedLong) {
        return term.datatype == owlRational ? denotationOfFraction(text)
                                            : denotationOfDecimal(text);
    }
    if (first == Cell::Tagged) {
        return denotationOfPlain(term.language.empty() ? text : text + '@' + term.language);
    }
    if (first <= Cell::Language) {
        return Denotation{cellOfString(text), text};
    }
    if (first <= Cell::ZonedDateTime) {
        const Moment moment = parseDateTime(text).value_or(Moment{});
        return Denotation{moment.offset ? Cell::ZonedDateTime : Cell::LocalDateTime,
                          printed(appendDateTime, moment)};
    }
    if (first <= Cell::YearMonth) {
        const XsdDuration duration = parseDuration(text).value_or(XsdDuration{});
        return Denotation{cellOfDuration(duration), printed(appendDuration, duration)};
    }
    const auto as = [&](std::string canonical) { return Denotation{first, std::move(canonical)}; };
    switch (first) {
    case Cell::Date: return as(printed(appendDate, parseDate(text).value_or(Moment{})));
    case Cell::Time: return as(printed(appendTime, parseTime(text).value_or(Moment{})));
    case Cell::Boolean: return as(printed(appendBoolean, parseBoolean(text).value_or(false)));
    case Cell::Double: return as(printed(appendDouble, parseDouble(text).value_or(0)));
    case Cell::Float:
        return as(printed(appendDouble, static_cast<float>(parseDouble(text).value_or(0))));
    case Cell::HexBinary: {
        std::string digits = text;
        // Sets the bit of lower case, which the decimal digits have already.
        std::ranges::transform(digits, digits.begin(), [](char digit) { return digit | ' '; });
        return as(digits);
    }
    case Cell::Base64Binary:
        return isBase64(text) ? std::optional(as(withoutBlanks(text))) : std::nullopt;
    default: return as(text);
    }
}

/// Nothing for an individual or an ill-typed literal.
std::optional<Denotation> denotationOf(const Term& term) {
    if (term.kind != TermKind::Literal || !isValid(term.text, datatypeOf(term.datatype))) {
        return std::nullopt;
    }
    const Run run = runOf(term.datatype).value_or(Run{Cell::Unknown});
    auto value = denotationOf(term, run.first);
    return value && (run.bits() & bitOf(value->cell)) != 0 ? value : std::nullopt;
}

}  // namespace

ValueSpace::ValueSpace(std::string_view datatype) {
    if (const auto run = runOf(datatype)) {
        cells_ = run->bits();
    } else if (datatype != rdfsLiteral) {
        cells_ = bitOf(Cell::Unknown);
        unknown_ = datatype;
    }
}

ValueSpace::ValueSpace(std::span<const std::string> datatypes) {
    for (const std::string& datatype : datatypes) {
        *this = *this & ValueSpace(datatype);
    }
}

bool ValueSpace::contains(const Term& term) const {
    const auto value = denotationOf(term);
    return value && (cells_ & bitOf(value->cell)) != 0 &&
           (unknown_.empty() || unknown_ == term.datatype);
}

ValueSpace ValueSpace::operator&(const ValueSpace& other) const {
    ValueSpace both;
    const bool differ = !unknown_.empty() && !other.unknown_.empty() && unknown_ != other.unknown_;
    both.cells_ = differ ? 0 : cells_ & other.cells_;
    if (!both.empty()) {
        both.unknown_ = std::max(unknown_, other.unknown_);
    }
    return both;
}

Term canonicalValue(const Term& term) {
    const auto value = denotationOf(term);
    if (!value || value->cell == Cell::Unknown) {
        return term;
    }
    // No document can name such a datatype, as it is no absolute IRI.
    return literal(value->text, std::to_string(static_cast<int>(value->cell)));
}

}  // namespace starql::rdf
