// A term, a state or nothing, in sixteen bytes: what rows are made of.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>

#include "base/time.hpp"
#include "rdf/term.hpp"
#include "rdf/xsd.hpp"

namespace starql::engine {

struct SharedTerm;
class TermTable;

/// Its fraction in 64 bits: an odd multiplier that spreads a number over the high bits.
constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15;

/// Values of one `TermPool` are equal exactly when they are the same term, because the pool gives
/// each term one representation. Comparison by value is `compare` in comparison.hpp.
///
/// A literal lies in the value if its lexical form can be printed from there. Its kind is then that
/// of its datatype's values: `"5"^^xsd:int` is an `Integer`, and `"5"^^xsd:double` a `Double`.
class Value {
public:
    enum class Kind : std::uint8_t {
        Unbound,
        State,
        Boolean,
        Integer,  ///< The numbers are adjacent, in the order of promotion.
        Decimal,
        Float,
        Double,
        DateTime,
        Date,
        Time,
        Duration,
        NumberedIri,  ///< A prefix that the pool knows, followed by a number.
        Shared,
    };

    /// How a `Float` or `Double` is spelled: `1.25E1`, or as the decimal `12.5`.
    enum class Notation : std::uint8_t { Scientific, Plain };

    Value() = default;
    Value(const Value& other) noexcept : payload_(other.payload_), tag_(other.tag_) { retain(); }
    Value(Value&& other) noexcept
        : payload_(std::exchange(other.payload_, 0)), tag_(std::exchange(other.tag_, 0)) {}
    Value& operator=(const Value& other) noexcept {
        if (kind() == Kind::Shared || other.kind() == Kind::Shared) {
            return *this = Value(other);
        }
        payload_ = other.payload_;
        tag_ = other.tag_;
        return *this;
    }
    Value& operator=(Value&& other) noexcept {
        const std::uint64_t payload = std::exchange(other.payload_, 0);
        const std::uint64_t tag = std::exchange(other.tag_, 0);
        release();
        payload_ = payload;
        tag_ = tag;
        return *this;
    }
    ~Value() { release(); }

    static Value state(Instant time) { return {Kind::State, rdf::Datatype::Other, time}; }
    static Value boolean(bool truth) {
        return {Kind::Boolean, rdf::Datatype::Boolean, truth ? 1 : 0};
    }
    /// The number must be in the range of the datatype.
    static Value integer(std::int64_t number, rdf::Datatype datatype = rdf::Datatype::Integer) {
        return {Kind::Integer, datatype, number};
    }
    /// The scale must not be negative.
    static Value decimal(rdf::Decimal number) {
        const rdf::Decimal trimmed = number.trimmed();
        return {Kind::Decimal, rdf::Datatype::Decimal, trimmed.units, trimmed.scale};
    }
    /// An `xsd:double`.
    static Value real(double number) { return floating(number, rdf::Datatype::Double); }
    /// The `xsd:double` or `xsd:float` with the digits of `number`, which is finite if `Plain`.
    static Value floating(double number, rdf::Datatype datatype,
                          Notation notation = Notation::Scientific) {
        const double canonical =
            number == number ? number : std::numeric_limits<double>::quiet_NaN();
        return {datatype == rdf::Datatype::Float ? Kind::Float : Kind::Double, datatype,
                std::bit_cast<std::int64_t>(canonical), static_cast<std::int32_t>(notation)};
    }
    /// An `xsd:dateTime` in UTC.
    static Value instant(Instant time) { return {Kind::DateTime, rdf::Datatype::DateTime, time}; }
    /// The datatype is `DateTime`, `DateTimeStamp`, `Date` or `Time`.
    static Value moment(const rdf::Moment& moment, rdf::Datatype datatype) {
        const Kind kind = datatype == rdf::Datatype::Date   ? Kind::Date
                          : datatype == rdf::Datatype::Time ? Kind::Time
                                                            : Kind::DateTime;
        return {kind, datatype, moment.utc(), moment.offset.value_or(noZone)};
    }
    static Value duration(const rdf::XsdDuration& duration,
                          rdf::Datatype datatype = rdf::Datatype::Duration) {
        return {Kind::Duration, datatype, duration.microseconds, duration.months};
    }
    /// The prefix is a `TermPool::findPrefix`, and the number is not negative.
    static Value numberedIri(std::int32_t prefix, std::int64_t number) {
        return {Kind::NumberedIri, rdf::Datatype::Other, number, prefix};
    }

    [[nodiscard]] Kind kind() const { return static_cast<Kind>(tag_ & 0xFF); }
    [[nodiscard]] bool bound() const { return tag_ != 0; }
    [[nodiscard]] bool isTrue() const { return kind() == Kind::Boolean && payload_ != 0; }
    [[nodiscard]] bool isLiteral() const;
    /// Of a literal; otherwise `Other`.
    [[nodiscard]] rdf::Datatype datatype() const {
        return static_cast<rdf::Datatype>((tag_ >> 8) & 0xFF);
    }

    /// Of an `Integer` or a `NumberedIri`.
    [[nodiscard]] std::int64_t asInteger() const { return static_cast<std::int64_t>(payload_); }
    /// Of a `Decimal` or an `Integer`.
    [[nodiscard]] rdf::Decimal asDecimal() const { return {asInteger(), detail()}; }
    /// Of a `Double`. Of a `Float`, the double with the same digits.
    [[nodiscard]] double asDouble() const { return std::bit_cast<double>(payload_); }
    [[nodiscard]] Notation notation() const { return static_cast<Notation>(detail()); }
    /// Of a state or a moment, in UTC.
    [[nodiscard]] Instant asTime() const { return asInteger(); }
    [[nodiscard]] rdf::Moment asMoment() const {
        if (detail() == noZone) {
            return {asTime(), std::nullopt};
        }
        return {asTime() + 60 * oneSecond * detail(), detail()};
    }
    [[nodiscard]] rdf::XsdDuration asDuration() const { return {detail(), asInteger()}; }
    [[nodiscard]] std::int32_t prefix() const { return detail(); }
    [[nodiscard]] const SharedTerm& asShared() const { return *shared(); }

    /// The machine word of a `Boolean`, an `Integer` or a `Double`.
    [[nodiscard]] std::uint64_t bits() const { return payload_; }

    /// An unshared value that equals this one by value, as `5` does `"+05"^^xsd:integer`. Where
    /// there is none, the value itself.
    [[nodiscard]] const Value& meaning() const;

    /// Depends on the term and the pool's prefixes only, never on an address.
    [[nodiscard]] std::uint64_t hash() const {
        return mix(mix(kind() == Kind::Shared ? 0 : payload_) ^ tag_);
    }
    /// Equal for equal values, and far cheaper than `hash`. Its low bits tell most integers,
    /// numbered IRIs and shared terms apart, but not other values, and it may depend on an address.
    [[nodiscard]] std::uint64_t roughHash() const { return payload_ ^ (tag_ >> 32); }
    bool operator==(const Value& other) const {
        return payload_ == other.payload_ && tag_ == other.tag_;
    }

private:
    friend class TermTable;

    static constexpr std::int32_t noZone = std::numeric_limits<std::int32_t>::min();

    Value(Kind kind, rdf::Datatype datatype, std::int64_t payload, std::int32_t detail = 0)
        : payload_(static_cast<std::uint64_t>(payload)),
          tag_(static_cast<std::uint64_t>(kind) | static_cast<std::uint64_t>(datatype) << 8 |
               static_cast<std::uint64_t>(detail) << 32) {}

    static std::uint64_t mix(std::uint64_t bits) {
        const auto product = static_cast<__uint128_t>(bits) * goldenRatio;
        return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
    }

    /// A scale, a notation, a zone, months, a prefix, or the hash of a shared term.
    [[nodiscard]] std::int32_t detail() const { return static_cast<std::int32_t>(tag_ >> 32); }
    [[nodiscard]] SharedTerm* shared() const { return std::bit_cast<SharedTerm*>(payload_); }
    void retain() const noexcept;
    void release() const noexcept;

    std::uint64_t payload_ = 0;
    std::uint64_t tag_ = 0;  ///< From the low end: kind, datatype, two spare bytes, detail.
};

static_assert(sizeof(Value) == 16);

/// A term too large to lie in a value. Its characters follow it in memory. It leaves its table
/// with the last value that refers to it.
struct SharedTerm {
    std::size_t references = 0;
    TermTable* table = nullptr;
    Value meaning;
    std::uint32_t hash = 0;
    std::uint32_t textSize = 0;
    std::uint32_t annotationSize = 0;
    rdf::TermKind kind = rdf::TermKind::Iri;
    rdf::Datatype datatype = rdf::Datatype::Other;
    bool longNumber = false;  ///< A valid integer or decimal with too many digits for `meaning`.

    [[nodiscard]] std::string_view text() const {
        return {reinterpret_cast<const char*>(this + 1), textSize};
    }
    /// The language of a `LangString`, or the datatype IRI of an `Other` literal.
    [[nodiscard]] std::string_view annotation() const {
        return {text().data() + textSize, annotationSize};
    }

    void destroy() noexcept;
};

inline void Value::retain() const noexcept {
    if (kind() == Kind::Shared) {
        ++shared()->references;
    }
}

inline void Value::release() const noexcept {
    if (kind() == Kind::Shared && --shared()->references == 0) {
        shared()->destroy();
    }
}

inline bool Value::isLiteral() const {
    return kind() == Kind::Shared ? shared()->kind == rdf::TermKind::Literal
                                  : datatype() != rdf::Datatype::Other;
}

inline const Value& Value::meaning() const {
    return kind() == Kind::Shared && shared()->meaning.bound() ? shared()->meaning : *this;
}

}  // namespace starql::engine
