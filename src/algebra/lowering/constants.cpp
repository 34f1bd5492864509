#include "algebra/lowering/constants.hpp"

#include <optional>
#include <utility>

#include "rdf/calendar.hpp"
#include "rdf/iri.hpp"
#include "rdf/xsd.hpp"
#include "syntax/tokens.hpp"

namespace starql::algebra::lowering {
namespace {

using rdf::oneMinute;
using syntax::equalsIgnoringCase;

constexpr Duration oneMillisecond = oneSecond / 1000;
constexpr Duration oneHour = 60 * oneMinute;
constexpr Duration oneMonth = 30 * oneDay;
constexpr Duration oneYear = 365 * oneDay;

/// Only abbreviations that name one offset wherever they are in common use.
constexpr std::pair<std::string_view, std::string_view> zoneOffsets[] = {
    {"UTC", "Z"},      {"GMT", "Z"},       {"WET", "Z"},      {"WEST", "+01:00"},
    {"CET", "+01:00"}, {"CEST", "+02:00"}, {"EET", "+02:00"}, {"EEST", "+03:00"},
    {"JST", "+09:00"}, {"EST", "-05:00"},  {"EDT", "-04:00"}, {"MST", "-07:00"},
    {"MDT", "-06:00"}, {"PST", "-08:00"},  {"PDT", "-07:00"},
};

/// Those of more than one letter may also stand in the plural.
constexpr std::pair<std::string_view, Duration> units[] = {
    {"ms", oneMillisecond},
    {"msec", oneMillisecond},
    {"milli", oneMillisecond},
    {"millisecond", oneMillisecond},
    {"s", oneSecond},
    {"sec", oneSecond},
    {"second", oneSecond},
    {"m", oneMinute},
    {"min", oneMinute},
    {"minute", oneMinute},
    {"h", oneHour},
    {"hr", oneHour},
    {"hour", oneHour},
    {"d", oneDay},
    {"day", oneDay},
    {"week", 7 * oneDay},
    {"month", oneMonth},
    {"year", oneYear},
};

/// Wide enough for any number that fits 64 bits, times any unit.
__extension__ using Wide = __int128;

struct Length {
    Wide microseconds = 0;
    bool calendar = false;  ///< It is written with months or years.
};

std::string withZoneOffset(std::string_view dateTime) {
    const std::size_t zone = dateTime.find_last_of("0123456789") + 1;
    for (const auto& [abbreviation, offset] : zoneOffsets) {
        if (equalsIgnoringCase(dateTime.substr(zone), abbreviation)) {
            return fmt::format("{}{}", dateTime.substr(0, zone), offset);
        }
    }
    return std::string(dateTime);
}

/// Nothing unless it is a whole number of microseconds.
std::optional<Length> multiple(std::string_view number, Duration unit) {
    const std::optional<rdf::Decimal> factor = rdf::parseDecimal(number);
    if (!factor) {
        return std::nullopt;
    }
    Wide product = Wide{factor->units} * unit;
    for (int digit = 0; digit < factor->scale; ++digit, product /= 10) {
        if (product % 10 != 0) {
            return std::nullopt;
        }
    }
    return Length{.microseconds = product, .calendar = unit >= oneMonth};
}

std::optional<Length> shortLength(std::string_view text) {
    const std::size_t digits = text.find_last_of("0123456789") + 1;
    for (const auto& [name, unit] : units) {
        if (equalsIgnoringCase(text.substr(digits), name) ||
            (name.size() > 1 &&
             equalsIgnoringCase(text.substr(digits), fmt::format("{}s", name)))) {
            return multiple(text.substr(0, digits), unit);
        }
    }
    return std::nullopt;
}

std::optional<Length> isoLength(std::string_view text) {
    if (text.starts_with('P') && text.ends_with('W')) {
        return multiple(text.substr(1, text.size() - 2), 7 * oneDay);
    }
    const std::optional<rdf::Period> period = rdf::parseDuration(text);
    if (!period) {
        return std::nullopt;
    }
    // A period counts a year as twelve months, which here are five days shorter.
    const std::size_t yearMark = text.find('Y');
    const Wide years = yearMark == std::string_view::npos
                           ? 0
                           : rdf::parseInteger(text.substr(1, yearMark - 1)).value_or(0);
    return Length{.microseconds = years * oneYear + (period->months - 12 * years) * oneMonth +
                                  period->microseconds,
                  .calendar = period->months != 0};
}

std::optional<Length> lengthOf(const rdf::Term& literal) {
    switch (rdf::datatypeOf(literal.datatype)) {
    case rdf::Datatype::String:
    case rdf::Datatype::Duration:
    case rdf::Datatype::DayTimeDuration:
    case rdf::Datatype::YearMonthDuration: break;
    default: return std::nullopt;
    }
    const std::optional<Length> length = isoLength(literal.text);
    return length ? length : shortLength(literal.text);
}

Duration checked(Length length, std::string_view text, Span span) {
    if (length.microseconds > maxDuration) {
        throw Error(ErrorCode::LimitExceeded, "duration \"{}\" is longer than {} years", text,
                    maxDuration / oneYear)
            .at(span);
    }
    return static_cast<Duration>(length.microseconds);
}

std::optional<rdf::Moment> momentOf(const rdf::Term& literal) {
    switch (rdf::datatypeOf(literal.datatype)) {
    case rdf::Datatype::String:
    case rdf::Datatype::DateTime:
    case rdf::Datatype::DateTimeStamp:
    case rdf::Datatype::Date: break;
    default: return std::nullopt;
    }
    const std::optional<rdf::Moment> moment = rdf::parseDateTime(withZoneOffset(literal.text));
    return moment ? moment : rdf::parseDate(literal.text);
}

}  // namespace

Constants::Constants(const Tree& script, rdf::Prefixes known, Allowance& allowance,
                     Warnings& warnings)
    : prefixes_(std::move(known)), allowance_(&allowance), warnings_(&warnings) {
    prefixes_.merge(rdf::standardPrefixes());
    for (const Tree& child : script.children) {
        if (child.kind == Kind::Base) {
            base_ = iri(child[0]);
        } else if (child.kind == Kind::Prefix) {
            prefixes_[child[0].text] = iri(child[1]);
        }
    }
}

std::string Constants::expand(const Tree& tree) const {
    if (tree.kind == Kind::Iri) {
        return rdf::resolveIri(tree.text, base_);
    }
    // The STARQL prototype has these two as keywords.
    if (equalsIgnoringCase(tree.text, "xsd:dateTime")) {
        return std::string(rdf::xsd::dateTime);
    }
    if (equalsIgnoringCase(tree.text, "xsd:duration")) {
        return std::string(rdf::xsd::duration);
    }
    const std::string name = tree.kind == Kind::Name ? ':' + tree.text : tree.text;
    const std::string prefix = name.substr(0, name.find(':'));
    const auto found = prefixes_.find(prefix);
    if (found == prefixes_.end()) {
        throw Error(ErrorCode::UndefinedObject, "prefix \"{}:\" is not declared", prefix)
            .hint(fmt::format("Call starql_set_prefix, or begin a query with PREFIX {}: <...>.",
                              prefix))
            .at(tree.span);
    }
    return found->second + name.substr(prefix.size() + 1);
}

std::string Constants::iri(const Tree& tree) {
    std::string text = expand(tree);
    allowance_->spend(text.size(), tree.span);
    return text;
}

rdf::Term Constants::literal(const Tree& tree) {
    const std::string& text = tree[0].text;
    if (tree.children.size() == 1) {
        return rdf::literal(text, rdf::xsd::string);
    }
    if (tree[1].kind == Kind::Language) {
        return rdf::languageLiteral(text, tree[1].text);
    }
    const std::string datatype = iri(tree[1]);
    return rdf::literal(datatype == rdf::xsd::dateTime ? withZoneOffset(text) : text, datatype);
}

rdf::Term Constants::term(const Tree& tree) {
    switch (tree.kind) {
    case Kind::Literal: return literal(tree);
    case Kind::Number: return rdf::literal(tree.text, syntax::datatypeOfNumber(tree.text));
    case Kind::Boolean: return rdf::literal(syntax::foldCase(tree.text), rdf::xsd::boolean);
    case Kind::ShortDuration: return rdf::literal(tree.text, rdf::xsd::duration);
    case Kind::Type: return rdf::iri(rdf::type);
    default: return rdf::iri(iri(tree));
    }
}

Duration Constants::duration(const Tree& tree) {
    const rdf::Term written = term(tree);
    const std::optional<Length> length = lengthOf(written);
    if (!length || length->microseconds < 0) {
        throw Error(ErrorCode::Syntax, "invalid duration \"{}\"", written.text)
            .hint("Write it like \"PT5M\", or as a number followed by ms, s, m, h, d or years.")
            .at(tree.span);
    }
    const Duration microseconds = checked(*length, written.text, tree.span);
    if (length->calendar) {
        warnings_->push_back({.code = ErrorCode::InvalidValue,
                              .message = fmt::format(
                                  "duration \"{}\" is taken to have a fixed length", written.text),
                              .hint = "A month counts as 30 days and a year as 365.",
                              .span = tree.span});
    }
    return microseconds;
}

Duration Constants::fixedDuration(const Tree& tree) {
    const bool iso = tree.kind == Kind::IsoDuration;
    const std::string text =
        iso ? tree.text : tree[0].text + (tree.children.size() > 1 ? tree[1].text : "ms");
    allowance_->spend(text.size(), tree.span);
    const std::optional<Length> length = iso ? isoLength(text) : shortLength(text);
    if (!length) {
        throw Error(ErrorCode::Syntax, "invalid duration \"{}\"", text)
            .hint("Write it like PT5M, or as a number followed by ms, s, m, h or d.")
            .at(tree.span);
    }
    if (length->calendar) {
        throw Error(ErrorCode::Unsupported, "windows of months or years are not supported")
            .hint("Their length varies. Give it in days. PT5M, with a T, is five minutes.")
            .at(tree.span);
    }
    return checked(*length, text, tree.span);
}

WrittenInstant Constants::instant(const Tree& tree) {
    using Basis = WrittenInstant::Basis;
    if (tree.kind == Kind::ShortDuration) {
        return {Basis::Utc, duration(tree), tree.span};
    }
    const rdf::Term written = term(tree);
    if (const std::optional<rdf::Moment> moment = momentOf(written)) {
        return {moment->offset ? Basis::Utc : Basis::LocalTime, moment->utc(), tree.span};
    }
    const std::optional<std::int64_t> count = rdf::parseInteger(written.text);
    if (count && rdf::isInteger(rdf::datatypeOf(written.datatype))) {
        return {Basis::TimeUnits, *count, tree.span};
    }
    throw Error(ErrorCode::Syntax, "invalid instant \"{}\"", written.text)
        .hint("Give a date and a time, like \"2024-03-01T08:00:00Z\".")
        .at(tree.span);
}

}  // namespace starql::algebra::lowering
