// A term, a state or nothing, in sixteen bytes: what rows are made of.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/time.hpp"

namespace starql::engine {

/// A term too large to lie in a value. It counts its references.
struct SharedTerm;

/// Values of one `TermPool` are equal exactly when they are the same term, because the pool gives
/// each term one representation. Comparison by value is `compare` in comparison.hpp.
class Value {
public:
    enum class Kind : std::uint8_t {
        Unbound,
        State,
        Boolean,
        Integer,
        Decimal,
        Double,
        DateTime,
        NumberedIri,  ///< A prefix that the pool knows, followed by a number.
        Shared,
    };

    Value() = default;

    static Value state(Instant time);
    static Value boolean(bool truth);
    static Value integer(std::int64_t number);
    static Value real(double number);
    static Value instant(Instant time);

    [[nodiscard]] Kind kind() const;
    [[nodiscard]] bool bound() const;
    [[nodiscard]] bool isTrue() const;
    [[nodiscard]] std::int64_t asInteger() const;
    [[nodiscard]] double asDouble() const;
    [[nodiscard]] Instant asTime() const;  ///< Of a state or a date-time.

    [[nodiscard]] std::uint64_t hash() const;
    bool operator==(const Value& other) const;
};

}  // namespace starql::engine
