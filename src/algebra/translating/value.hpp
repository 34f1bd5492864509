// Terms in SQL. A variable may stand for terms of several types, and an SQL column has one. So a
// value has a *part* for each type that it can take, of which at most one is not null in a row.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "algebra/plan.hpp"
#include "algebra/translating/logic.hpp"
#include "sql/target.hpp"

namespace starql::algebra::translating {

using sql::Target;

/// In the order of MIN and MAX, in which the numbers are mixed. Those are in the order of
/// promotion. States, date-times and dates are times in UTC.
enum class Family : std::uint8_t {
    State,
    Blank,
    Iri,
    Integer,
    Decimal,
    Float,
    Double,
    Boolean,
    DateTime,
    Date,
    Text,  ///< Strings, and the literals whose values are unknown.
};

/// IRIs of a template with one column are kept as that column, which is cheaper to sort and join.
struct IriKey {
    std::string before;
    std::string after;
    bool integer = false;  ///< If not, a text that is yet to be made IRI-safe.

    auto operator<=>(const IriKey&) const = default;
};

/// Two terms of one type are the same exactly when their parts are equal in SQL. Terms of different
/// types differ, unless both are IRIs.
struct TermType {
    Family family = Family::Text;
    std::string datatype;  ///< Of a literal.
    std::string language;
    std::optional<int> offset;  ///< As in `rdf::Moment`.
    std::optional<IriKey> key;

    [[nodiscard]] bool isNumber() const {
        return family >= Family::Integer && family <= Family::Double;
    }
    [[nodiscard]] bool isFloating() const {
        return family == Family::Float || family == Family::Double;
    }
    [[nodiscard]] bool isMoment() const {
        return family == Family::DateTime || family == Family::Date;
    }
    [[nodiscard]] bool isLiteral() const { return family > Family::Iri; }
    /// With or without a language.
    [[nodiscard]] bool isString() const;
    /// Whether `<` compares its values.
    [[nodiscard]] bool isOrdered() const;

    auto operator<=>(const TermType&) const = default;
};

/// The type that computations give: `xsd:integer`, `xsd:string`, a date-time in UTC and so on.
TermType plain(Family family);

struct Value {
    /// Each can stand beside any operator. At most one is of IRIs.
    std::map<TermType, std::string> parts;
    bool bound = false;  ///< In every row.

    /// Adds a part, or lets it stand in where the one of its type is null.
    void add(const TermType& type, std::string sql);

    /// Whether it is one expression that is never null.
    [[nodiscard]] bool isSimple() const { return bound && parts.size() == 1; }
    [[nodiscard]] const std::string& onlyPart() const { return parts.begin()->second; }
};

using Part = decltype(Value::parts)::value_type;
using Row = std::vector<Value>;

/// For an expression that is never null.
Value boundTo(const TermType& type, std::string sql);
Value boundTo(Family family, std::string sql);

/// For one that may be.
Value perhaps(Family family, std::string sql);

/// Converts to the SQL type that the parts of that type have.
std::string converted(const Target& target, const TermType& type, std::string_view sql);

/// The condition that the value is bound, and has a type for which `test` holds.
template <typename Test>
std::string hasType(const Value& value, Test test) {
    std::vector<std::string> known;
    for (const auto& [type, sql] : value.parts) {
        if (std::invoke(test, type)) {
            known.push_back(isKnown(sql));
        }
    }
    return value.bound && known.size() == value.parts.size() ? std::string(always)
                                                             : anyOf(std::move(known));
}

std::string isBound(const Value& value);

/// Unbound where the condition does not hold.
Value provided(std::string_view condition, Value value);

/// Throws 54000 if its text is too long. An operand may be written several times, so that can grow
/// much faster than an expression.
Value limited(Value value);

Row pick(const Row& row, const Columns& columns);
Row operator+(Row left, const Row& right);

/// The row, which must consist of columns, as those of the item of FROM with that alias.
Row qualified(std::string_view alias, Row row);

/// The distinct parts of the values.
std::vector<std::string> partsOf(const Row& row);

}  // namespace starql::algebra::translating
