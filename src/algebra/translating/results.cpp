#include "algebra/translating/results.hpp"

#include <optional>
#include <vector>

#include <fmt/format.h>

#include "algebra/translating/lexical.hpp"
#include "algebra/translating/numbers.hpp"

namespace starql::algebra::translating {
namespace {

std::string textOf(const Target& target, const TermType& type, const std::string& sql) {
    return type.family == Family::Blank ? infix("'_:'", "||", sql) : lexicalForm(target, type, sql);
}

std::string doubleOf(const Target& target, const TermType& type, const std::string& sql) {
    return type.family == Family::Float ? byDigits(target, sql)
                                        : promoted(target, type.family, sql, Family::Double);
}

std::string jsonOf(const Target& target, const TermType& type, const std::string& sql) {
    if (type.isFloating()) {
        const std::string number = doubleOf(target, type, sql);
        const std::string name =
            fmt::format("CASE WHEN {0} = {1} THEN 'NaN' WHEN {0} > 0 THEN 'INF' ELSE '-INF' END",
                        number, notANumber(target));
        return fmt::format("CASE WHEN abs({}) >= {} THEN {} ELSE {} END", number,
                           target.asDouble("'Infinity'"), target.asJson(target.asText(name)),
                           target.asJson(number));
    }
    if (type.family == Family::Decimal) {
        return target.asJson(target.trimmed(sql));
    }
    const bool scalar = type.family == Family::Integer || type.family == Family::Boolean;
    return target.asJson(scalar ? sql : textOf(target, type, sql));
}

/// Nothing if the column cannot hold the part.
std::optional<std::string> partIn(const Target& target, ResultType column, const TermType& type,
                                  const std::string& sql) {
    const auto only = [](bool fits, std::string text) {
        return fits ? std::optional(std::move(text)) : std::nullopt;
    };
    switch (column) {
    case ResultType::Text:
        return type.isNumber() ? std::nullopt : std::optional(textOf(target, type, sql));
    case ResultType::Bigint:
        return only(type.family == Family::Integer, converted(target, type, sql));
    case ResultType::Numeric:
        return only(type.isNumber() && !type.isFloating(), target.trimmed(target.asDecimal(sql)));
    case ResultType::Double: return only(type.isNumber(), doubleOf(target, type, sql));
    case ResultType::Boolean: return only(type.family == Family::Boolean, sql);
    case ResultType::Timestamp: return only(type.family == Family::DateTime, target.instantAt(sql));
    case ResultType::Interval: return std::nullopt;
    case ResultType::Mixed: break;
    }
    return jsonOf(target, type, sql);
}

std::string nullOf(const Target& target, ResultType column) {
    const auto null = [&](Family family) {
        const TermType type = plain(family);
        return partIn(target, column, type, converted(target, type, "NULL")).value_or("");
    };
    switch (column) {
    case ResultType::Text: return null(Family::Text);
    case ResultType::Boolean: return null(Family::Boolean);
    case ResultType::Timestamp: return null(Family::DateTime);
    case ResultType::Interval: return "CAST(NULL AS interval)";
    default: return null(Family::Integer);
    }
}

}  // namespace

std::string resultOf(const Target& target, const Value& value, ResultType type) {
    std::vector<std::string> parts;
    for (const auto& [own, sql] : value.parts) {
        if (std::optional<std::string> part = partIn(target, type, own, sql)) {
            parts.push_back(std::move(*part));
        }
    }
    const std::string result = parts.empty() ? nullOf(target, type) : firstKnown(parts);
    return type == ResultType::Text ? target.collated(result) : result;
}

}  // namespace starql::algebra::translating
