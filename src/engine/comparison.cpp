#include "engine/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "engine/arithmetic.hpp"

namespace starql::engine {
namespace {

using detail::compareScalars;
using rdf::Datatype;
using Kind = Value::Kind;

/// The sets of values that compare with each other, in the total order.
enum class Family : std::uint8_t {
    Unbound,
    State,
    Blank,
    Iri,
    Number,
    Boolean,
    DateTime,
    Date,
    Time,
    Duration,
    OtherLiteral,
};

/// The value is its own meaning.
Family familyOf(const Value& value) {
    switch (value.kind()) {
    case Kind::Unbound: return Family::Unbound;
    case Kind::State: return Family::State;
    case Kind::Boolean: return Family::Boolean;
    case Kind::Integer:
    case Kind::Decimal:
    case Kind::Float:
    case Kind::Double: return Family::Number;
    case Kind::DateTime: return Family::DateTime;
    case Kind::Date: return Family::Date;
    case Kind::Time: return Family::Time;
    case Kind::Duration: return Family::Duration;
    case Kind::NumberedIri: return Family::Iri;
    case Kind::Shared: break;
    }
    const SharedTerm& term = value.asShared();
    if (term.kind == rdf::TermKind::Literal) {
        return term.longNumber ? Family::Number : Family::OtherLiteral;
    }
    return term.kind == rdf::TermKind::Iri ? Family::Iri : Family::Blank;
}

/// The sign of the difference between two finite numbers.
int exactSign(const Value& left, const Value& right) {
    ExactNumber difference = toExact(left);
    difference.add(toExact(right), -1);
    return difference.sign();
}

/// Of two values that are integers or decimals, unless their scales lie far apart.
std::optional<std::strong_ordering> orderDecimals(const Value& left, const Value& right) {
    static constexpr auto powersOfTen = [] {
        std::array<std::int64_t, 19> powers{1};
        for (std::size_t power = 1; power < powers.size(); ++power) {
            powers.at(power) = 10 * powers.at(power - 1);
        }
        return powers;
    }();
    const auto isDecimal = [](const Value& value) {
        return value.kind() == Kind::Integer || value.kind() == Kind::Decimal;
    };
    if (!isDecimal(left) || !isDecimal(right)) {
        return std::nullopt;
    }
    const rdf::Decimal first = left.asDecimal();
    const rdf::Decimal second = right.asDecimal();
    const int scale = std::max(first.scale, second.scale);
    if (scale - std::min(first.scale, second.scale) >= std::ssize(powersOfTen)) {
        return std::nullopt;
    }
    const auto scaled = [=](rdf::Decimal number) {
        return __int128_t{number.units} *
               powersOfTen[static_cast<std::size_t>(scale - number.scale)];
    };
    return scaled(first) <=> scaled(second);
}

Comparison compareNumbers(const Value& left, const Value& right) {
    const NumericType type = std::max(numericType(left), numericType(right));
    if (type >= NumericType::Float) {
        return compareScalars(promote(left, type), promote(right, type));
    }
    // Rounding keeps the order of the numbers that it keeps apart.
    const Comparison rough = compareScalars(toDouble(left), toDouble(right));
    if (rough != Comparison::Equal || left == right) {
        return rough;
    }
    return compareScalars(exactSign(left, right), 0);
}

std::strong_ordering orderNumbers(const Value& left, const Value& right) {
    const double first = toDouble(left);
    const double second = toDouble(right);
    if (std::isnan(first) || std::isnan(second)) {
        return std::isnan(first) <=> std::isnan(second);
    }
    if (first != second) {
        return first < second ? std::strong_ordering::less : std::strong_ordering::greater;
    }
    // A long decimal may round to an infinity without being one.
    const auto infinity = [first](const Value& number) {
        const bool infinite = std::isinf(first) && numericType(number) >= NumericType::Float;
        return infinite ? (first < 0 ? -1 : 1) : 0;
    };
    if (infinity(left) != 0 || infinity(right) != 0) {
        return infinity(left) <=> infinity(right);
    }
    return exactSign(left, right) <=> 0;
}

/// The months from whose first days durations are measured (XML Schema 1.1, section 3.3.6.1).
constexpr std::array<std::pair<int, int>, 4> referenceMonths = {
    {{1696, 9}, {1697, 2}, {1903, 3}, {1903, 7}}};

__int128_t endOf(const rdf::XsdDuration& duration, std::pair<int, int> start) {
    const __int128_t day =
        rdf::firstDayOf(start.first, std::int64_t{start.second} + duration.months);
    return day * oneDay + duration.microseconds;
}

Comparison compareDurations(const rdf::XsdDuration& left, const rdf::XsdDuration& right) {
    if (left.months == right.months) {
        return compareScalars(left.microseconds, right.microseconds);
    }
    const auto from = [&](std::pair<int, int> start) {
        return compareScalars(endOf(left, start), endOf(right, start));
    };
    const Comparison first = from(referenceMonths[0]);
    const bool agree =
        std::ranges::all_of(referenceMonths, [&](auto start) { return from(start) == first; });
    return agree && first != Comparison::Equal ? first : Comparison::Unordered;
}

Comparison compareDates(const rdf::Moment& left, const rdf::Moment& right) {
    const Comparison inUtc = compareScalars(left.utc(), right.utc());
    return inUtc == Comparison::Equal && left.offset.has_value() != right.offset.has_value()
               ? Comparison::EqualInUtc
               : inUtc;
}

Comparison compareTerms(const Value& left, const Value& right) {
    if (left == right) {
        return Comparison::Same;
    }
    const auto isTyped = [](const Value& value) {
        return value.isLiteral() && value.datatype() != Datatype::LangString;
    };
    return isTyped(left) && isTyped(right) ? Comparison::Incomparable : Comparison::Different;
}

/// Ties between different terms are left to the caller.
std::strong_ordering orderWithin(Family family, const Value& left, const Value& right) {
    switch (family) {
    case Family::Number: return orderNumbers(left, right);
    case Family::Duration:
        return endOf(left.asDuration(), referenceMonths[0]) <=>
               endOf(right.asDuration(), referenceMonths[0]);
    case Family::Blank:
    case Family::Iri:
    case Family::OtherLiteral:
        return left.kind() == Kind::Shared && right.kind() == Kind::Shared
                   ? left.asShared().text() <=> right.asShared().text()
                   : std::strong_ordering::equal;
    default: return left.asInteger() <=> right.asInteger();
    }
}

}  // namespace

Comparison detail::compareAny(const Value& left, const Value& right) {
    if (const auto decimals = orderDecimals(left, right)) {
        return compareScalars(static_cast<int>(std::is_gt(*decimals)),
                              static_cast<int>(std::is_lt(*decimals)));
    }
    if (meetAsDoubles(left, right)) {
        return compareScalars(toDouble(left), toDouble(right));
    }
    if (!left.bound() || !right.bound()) {
        return Comparison::Failed;
    }
    const Value& first = left.meaning();
    const Value& second = right.meaning();
    const Family family = familyOf(first);
    if (const Family other = familyOf(second); family != other) {
        const bool moments =
            std::min(family, other) == Family::DateTime && std::max(family, other) == Family::Date;
        return moments ? Comparison::Different : compareTerms(left, right);
    }
    switch (family) {
    case Family::Number: return compareNumbers(first, second);
    case Family::Date: return compareDates(first.asMoment(), second.asMoment());
    case Family::Duration: return compareDurations(first.asDuration(), second.asDuration());
    case Family::Blank:
    case Family::Iri: return compareTerms(left, right);
    case Family::OtherLiteral:
        if (left.datatype() != Datatype::String || right.datatype() != Datatype::String) {
            return compareTerms(left, right);
        }
        return compareScalars(left.asShared().text().compare(right.asShared().text()), 0);
    default: return compareScalars(first.asInteger(), second.asInteger());
    }
}

Value equalityKey(const Value& value) {
    const Value& meaning = value.meaning();
    switch (familyOf(meaning)) {
    // The coarsest type that a comparison may promote to. Adding zero turns -0 into 0.
    case Family::Number: return Value::real(promote(meaning, NumericType::Float) + 0.0);
    case Family::Boolean:
    case Family::DateTime:
    case Family::Date:
    case Family::Time:
    case Family::Duration: return Value::integer(meaning.asInteger());
    default: return value;
    }
}

bool sameValue(const Value& left, const Value& right) {
    const Family family = familyOf(left.meaning());
    return family != Family::Blank && family != Family::Iri && family != Family::OtherLiteral &&
           family == familyOf(right.meaning()) &&
           std::is_eq(orderWithin(family, left.meaning(), right.meaning()));
}

std::strong_ordering detail::orderAny(const Value& left, const Value& right, const TermPool& pool) {
    if (const auto decimals = orderDecimals(left, right); decimals && std::is_neq(*decimals)) {
        return *decimals;
    }
    const Family family = familyOf(left.meaning());
    if (const auto families = family <=> familyOf(right.meaning()); std::is_neq(families)) {
        return families;
    }
    const std::strong_ordering byValue = orderWithin(family, left.meaning(), right.meaning());
    return std::is_neq(byValue) ? byValue : pool.toTerm(left) <=> pool.toTerm(right);
}

}  // namespace starql::engine
