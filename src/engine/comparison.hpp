// Comparison by value, and the total order of MIN, MAX and MEDIAN.
#pragma once

#include <cmath>
#include <compare>
#include <cstdint>

#include "algebra/expression.hpp"
#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::engine {

enum class Comparison : std::uint8_t {
    Less,
    Equal,
    Greater,
    EqualInUtc,  ///< Two dates, of which just one has a zone, that are equal if the other is in
                 ///< UTC.
    Unordered,   ///< Of one ordered type, yet none of the above: NaN, or a month and 30 days.
    Same,        ///< One term of a type without order, such as an IRI.
    Different,  ///< Known to differ, without order: one is an IRI, blank or has a language, or they
                ///< are a date and a date-time.
    Incomparable,  ///< Other literals whose types have no values in common, or are unknown.
    Failed,        ///< One is unbound.
};

namespace detail {

template <typename T>
Comparison compareScalars(const T& left, const T& right) {
    // Without a branch, which measured values would often mispredict.
    const auto number = [](bool holds, Comparison outcome) {
        return static_cast<unsigned>(holds) * static_cast<unsigned>(outcome);
    };
    const bool notLess = left >= right;
    const bool notGreater = left <= right;
    return static_cast<Comparison>(number(notLess & notGreater, Comparison::Equal) +
                                   number(notLess & !notGreater, Comparison::Greater) +
                                   number(!notLess & !notGreater, Comparison::Unordered));
}

static_assert(Comparison::Less == Comparison{});

Comparison compareAny(const Value& left, const Value& right);
std::strong_ordering orderAny(const Value& left, const Value& right, const TermPool& pool);

}  // namespace detail

/// Numbers are promoted as in XPath, strings compare by code point, and states and moments in
/// time, those without a zone as if in UTC.
[[gnu::always_inline]] inline Comparison compare(const Value& left, const Value& right) {
    const Value::Kind kind = left.kind();
    if (kind == right.kind()) [[likely]] {
        if (kind == Value::Kind::Double) [[likely]] {
            return detail::compareScalars(left.asDouble(), right.asDouble());
        }
        if (kind == Value::Kind::Integer || kind == Value::Kind::State) {
            return detail::compareScalars(left.asInteger(), right.asInteger());
        }
    }
    return detail::compareAny(left, right);
}

/// Values that compare equal have the same key. Few others do.
Value equalityKey(const Value& value);

/// Among such values of one kind, a condition with a trend (algebra/planning/trend.hpp) keeps to
/// it.
inline bool followsTrends(const Value& value) {
    switch (value.kind()) {
    case Value::Kind::State:
    case Value::Kind::Integer:
    case Value::Kind::Decimal:
    case Value::Kind::DateTime:
    case Value::Kind::Date: return true;
    case Value::Kind::Float: return std::abs(value.asDouble()) <= algebra::greatestScaledFloat;
    case Value::Kind::Double: return std::abs(value.asDouble()) <= algebra::greatestScaledDouble;
    default: return value.datatype() == rdf::Datatype::String;
    }
}

/// The same for all values of one kind that follow trends. Any other value is its own.
inline Value scaleOf(const Value& value) {
    return followsTrends(value) ? Value::integer(static_cast<std::int64_t>(value.kind())) : value;
}

/// Whether two numbers, or two values of another ordered type, have exactly the same value.
bool sameValue(const Value& left, const Value& right);

/// A total order that ties only identical values, and is the same in every pool. From the least:
/// unbound, states, blank nodes, IRIs, numbers by their exact values with NaN last, booleans,
/// date-times, dates, times, durations, and other literals by their text.
inline std::strong_ordering order(const Value& left, const Value& right, const TermPool& pool) {
    if (left == right) {
        return std::strong_ordering::equal;
    }
    if (left.kind() == Value::Kind::Double && right.kind() == Value::Kind::Double) {
        if (left.asDouble() < right.asDouble()) {
            return std::strong_ordering::less;
        }
        if (left.asDouble() > right.asDouble()) {
            return std::strong_ordering::greater;
        }
    } else if (left.kind() == Value::Kind::Integer && right.kind() == Value::Kind::Integer &&
               left.asInteger() != right.asInteger()) {
        return left.asInteger() <=> right.asInteger();
    }
    return detail::orderAny(left, right, pool);
}

}  // namespace starql::engine
