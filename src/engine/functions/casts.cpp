#include "engine/functions/casts.hpp"

#include <cmath>
#include <string>

#include "engine/arithmetic.hpp"
#include "engine/functions/strings.hpp"
#include "engine/functions/terms.hpp"
#include "engine/functions/text.hpp"
#include "rdf/calendar.hpp"

namespace starql::engine {
namespace {

using rdf::Datatype;
using Kind = Value::Kind;

bool isFloating(const Value& value) {
    return value.kind() == Kind::Float || value.kind() == Kind::Double;
}

Value parsed(std::string_view text, Datatype datatype, TermPool& pool) {
    constexpr std::string_view blanks = " \t\n\r";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    return rdf::isValid(text, datatype) ? pool.literal(text, datatype) : Value();
}

// Each of these takes a value that is its own meaning.

Value toBoolean(const Value& value) {
    if (numericType(value) == NumericType::None) {
        return value.kind() == Kind::Boolean ? value : Value();
    }
    return Value::boolean(isNonZero(value));
}

/// A float or a double counts by its shortest digits, so that 0.1 stays 0.1.
Value toDecimal(const Value& number, TermPool& pool) {
    if (!isFloating(number)) {
        return fromExact(toExact(number), NumericType::Decimal, pool);
    }
    return std::isfinite(number.asDouble())
               ? fromExact(ExactNumber(rdf::shortestDigits(number.asDouble())),
                           NumericType::Decimal, pool)
               : Value();
}

Value toInteger(const Value& number, Datatype target, TermPool& pool) {
    if (number.kind() == Kind::Integer) {
        return rdf::inRange(number.asInteger(), target) ? Value::integer(number.asInteger(), target)
                                                        : Value();
    }
    const Value whole = rounded(toDecimal(number, pool), Rounding::TowardsZero, pool);
    return whole.bound() ? parsed(pool.toTerm(whole).text, target, pool) : whole;
}

Value toNumber(const Value& value, Datatype target, TermPool& pool) {
    if (value.kind() == Kind::Boolean) {
        return toNumber(Value::integer(value.isTrue() ? 1 : 0), target, pool);
    }
    if (numericType(value) == NumericType::None) {
        return {};
    }
    switch (target) {
    case Datatype::Double:
        return Value::real(isFloating(value) ? value.asDouble() : toDouble(value));
    case Datatype::Float: return fromFloating(toDouble(value), NumericType::Float);
    case Datatype::Decimal: return toDecimal(value, pool);
    default: return toInteger(value, target, pool);
    }
}

Value toMoment(const Value& value, Datatype target) {
    const Kind kind = value.kind();
    if (kind != Kind::DateTime && kind != (target == Datatype::Time ? Kind::Time : Kind::Date)) {
        return {};
    }
    rdf::Moment moment = value.asMoment();
    if (target == Datatype::Date) {
        moment.local -= rdf::timeOfDay(moment.local);
    } else if (target == Datatype::Time) {
        moment.local = rdf::timeOfDay(moment.local);
    }
    return target == Datatype::DateTimeStamp && !moment.offset ? Value()
                                                               : Value::moment(moment, target);
}

Value toDuration(const Value& value, Datatype target, TermPool& pool) {
    if (value.kind() != Kind::Duration) {
        return {};
    }
    rdf::XsdDuration duration = value.asDuration();
    if (target == Datatype::DayTimeDuration) {
        duration.months = 0;
    } else if (target == Datatype::YearMonthDuration) {
        if (duration.months == 0) {
            return pool.literal("P0M", target);
        }
        duration.microseconds = 0;
    }
    return Value::duration(duration, target);
}

Value toBinary(const Value& value, TermPool& pool) {
    if (value.datatype() != Datatype::HexBinary) {
        return {};
    }
    const Value digits = upperCase(lexicalForm(value, pool), pool);
    return rdf::isValid(textOf(digits), Datatype::HexBinary)
               ? pool.literal(textOf(digits), Datatype::HexBinary)
               : Value();
}

/// XPath writes a float or a double of middling size as a decimal.
Value toString(const Value& term, TermPool& pool) {
    if (isString(term) || term.datatype() == Datatype::Other) {
        return lexicalForm(term, pool);
    }
    Value canonical = cast(term, term.datatype(), pool);
    if (isFloating(canonical)) {
        const double size = std::abs(canonical.asDouble());
        if (size == 0) {
            return pool.string(std::signbit(canonical.asDouble()) ? "-0" : "0");
        }
        if (size >= 1e-6 && size < 1e6) {
            canonical = toDecimal(canonical, pool);
        }
    }
    return canonical.bound() ? lexicalForm(canonical, pool) : canonical;
}

}  // namespace

Value cast(const Value& value, Datatype target, TermPool& pool) {
    if (target == Datatype::String) {
        return toString(value, pool);
    }
    const Value source = isSimpleString(value) ? parsed(textOf(value), target, pool) : value;
    const Value& meaning = source.meaning();
    switch (target) {
    case Datatype::Boolean: return toBoolean(meaning);
    case Datatype::HexBinary: return toBinary(meaning, pool);
    case Datatype::DateTime:
    case Datatype::DateTimeStamp:
    case Datatype::Date:
    case Datatype::Time: return toMoment(meaning, target);
    case Datatype::Duration:
    case Datatype::DayTimeDuration:
    case Datatype::YearMonthDuration: return toDuration(meaning, target, pool);
    default: return toNumber(meaning, target, pool);
    }
}

}  // namespace starql::engine
