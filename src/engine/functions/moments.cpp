#include "engine/functions/moments.hpp"

#include <optional>
#include <string>

#include "rdf/calendar.hpp"

namespace starql::engine {
namespace {

using algebra::LibraryFunction;
using Kind = Value::Kind;

bool hasDate(const Value& value) {
    return value.meaning().kind() == Kind::DateTime || value.meaning().kind() == Kind::Date;
}

bool hasTime(const Value& value) {
    return value.meaning().kind() == Kind::DateTime || value.meaning().kind() == Kind::Time;
}

}  // namespace

Value partOfDate(LibraryFunction part, const Value& moment) {
    if (!hasDate(moment)) {
        return {};
    }
    const rdf::CalendarDay day = rdf::dayOf(moment.meaning().asMoment().local);
    switch (part) {
    case LibraryFunction::Year: return Value::integer(day.year);
    case LibraryFunction::Month: return Value::integer(day.month);
    default: return Value::integer(day.day);
    }
}

Value partOfTime(LibraryFunction part, const Value& moment) {
    if (!hasTime(moment)) {
        return {};
    }
    const Duration time = rdf::timeOfDay(moment.meaning().asMoment().local);
    switch (part) {
    case LibraryFunction::Hours: return Value::integer(time / rdf::oneHour);
    case LibraryFunction::Minutes: return Value::integer(time % rdf::oneHour / rdf::oneMinute);
    default: return Value::decimal({time % rdf::oneMinute, 6});
    }
}

Value zoneOffset(const Value& moment) {
    const std::optional<int> offset =
        hasDate(moment) || hasTime(moment) ? moment.meaning().asMoment().offset : std::nullopt;
    return offset ? Value::duration({0, *offset * rdf::oneMinute}, rdf::Datatype::DayTimeDuration)
                  : Value();
}

Value zoneText(const Value& moment, TermPool& pool) {
    if (!hasDate(moment) && !hasTime(moment)) {
        return {};
    }
    return pool.string(rdf::printed(rdf::appendZone, moment.meaning().asMoment().offset));
}

Value unitsSinceEpoch(const Value& moment, Duration unit) {
    const Value& time = moment.meaning();
    return time.kind() == Kind::State || time.kind() == Kind::DateTime
               ? Value::integer(rdf::floorDivide(time.asTime(), unit))
               : Value();
}

}  // namespace starql::engine
