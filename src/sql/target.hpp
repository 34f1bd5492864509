// The systems that a query can be translated for, as far as their SQL differs.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "base/error.hpp"
#include "sql/time_column.hpp"

namespace starql::sql {

/// SQL with places for operands, each of which must be able to stand beside any operator. So can
/// the result. It is null if an operand is.
struct Phrase {
    std::string_view pattern;

    template <typename... Operands>
    std::string operator()(const Operands&... operands) const {
        return fmt::format(fmt::runtime(pattern), operands...);
    }
};

/// Times are integers here, the microseconds since the Unix epoch.
struct Target {
    std::string (*identifier)(std::string_view name);
    std::string (*string)(std::string_view text);

    Phrase asWideInteger;
    Phrase asDecimal;
    Phrase asDouble;
    Phrase asText;
    Phrase asJson;
    Phrase printed;   ///< A value of any type, as its output function writes it. It is not null.
    Phrase shielded;  ///< A double, so that it may be compared with NaN and the infinities.

    /// In the list of a SELECT: a row for each integer from the first operand to the second, in
    /// steps of the third.
    Phrase series;

    Phrase product;  ///< Of decimals.
    Phrase quotient;
    Phrase trimmed;  ///< A decimal with no more places than it needs, if its type allows that.
    Phrase decimalText;
    Phrase floorOfDouble;

    Phrase timeOfInstant;  ///< Of a timestamp with a zone.
    Phrase timeOfLocal;    ///< Of one without, or of a date, as if in UTC.
    Phrase instantAt;      ///< Their inverses.
    Phrase localAt;
    Phrase dateText;  ///< Of a timestamp without a zone, as in XML Schema.
    Phrase dateTimeText;

    Phrase byCodePoint;  ///< A text that then compares so.
    Phrase collated;     ///< One that compares as the texts of a new table do.
    Phrase matches;      ///< A text and a regular expression that all systems read alike.
    Phrase upperCase;
    Phrase lowerCase;
    /// A text in which only the characters that meet a condition on `letter` are left as they are.
    Phrase percentEncoded;

    /// Before a WITH query, it keeps the planner from merging that into its reader.
    std::string_view barrier;

    // These take SQL over the sources of mappings, and throw `Untranslatable`.

    std::function<std::string(const Statement&)> rows;
    /// The rows within a range, with their time before their own columns.
    std::function<std::string(const TimedRows&, TimeRange)> timedRows;
    /// One row with the oldest and the newest time, or with nulls. There is at least one input.
    std::function<std::string(std::span<const TimedRows>)> extent;
};

/// Something that a translation has no SQL for.
class Untranslatable : public Error {
public:
    /// `construct` is a noun phrase, such as `function REGEX`.
    explicit Untranslatable(const std::string& construct)
        : Error(ErrorCode::Unsupported, "{} cannot be translated", construct),
          construct_(construct) {}

    [[nodiscard]] const std::string& construct() const { return construct_; }

    /// The same refusal, for the mapping that it arises in or for one of several.
    [[nodiscard]] Error in(std::span<const std::string> mappings) const;

private:
    std::string construct_;
};

/// Throws 54000 if the text of an expression is too long.
void checkExpressionSize(std::size_t bytes);

Target postgresql();

/// Turns a SELECT of PostgreSQL into one of Spark with the same columns, or throws
/// `Untranslatable`.
using Rewriter = std::function<std::string(const Target& spark, const std::string& select)>;

/// For Spark 4 in its default ANSI mode.
Target spark(Rewriter rewrite);

}  // namespace starql::sql
