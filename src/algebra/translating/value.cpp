#include "algebra/translating/value.hpp"

#include <set>

#include <fmt/format.h>

#include "rdf/vocabulary.hpp"

namespace starql::algebra::translating {
namespace {

std::string_view plainDatatypeOf(Family family) {
    switch (family) {
    case Family::Integer: return rdf::xsd::integer;
    case Family::Decimal: return rdf::xsd::decimal;
    case Family::Float: return rdf::xsd::singleFloat;
    case Family::Double: return rdf::xsd::doubleFloat;
    case Family::Boolean: return rdf::xsd::boolean;
    case Family::DateTime: return rdf::xsd::dateTime;
    case Family::Date: return rdf::xsd::date;
    case Family::Text: return rdf::xsd::string;
    case Family::State:
    case Family::Blank:
    case Family::Iri: break;
    }
    return "";
}

}  // namespace

bool TermType::isString() const {
    return datatype == rdf::xsd::string || !language.empty();
}

bool TermType::isOrdered() const {
    return family == Family::Text ? datatype == rdf::xsd::string
                                  : family != Family::Blank && family != Family::Iri;
}

TermType plain(Family family) {
    return {.family = family,
            .datatype = std::string(plainDatatypeOf(family)),
            .offset = family == Family::DateTime ? std::optional(0) : std::nullopt};
}

void Value::add(const TermType& type, std::string sql) {
    std::string& part = parts[type];
    part = part.empty() ? std::move(sql) : firstKnown({part, sql});
}

Value boundTo(const TermType& type, std::string sql) {
    return {.parts = {{type, std::move(sql)}}, .bound = true};
}

Value boundTo(Family family, std::string sql) {
    return boundTo(plain(family), std::move(sql));
}

Value perhaps(Family family, std::string sql) {
    return {.parts = {{plain(family), std::move(sql)}}};
}

std::string converted(const Target& target, const TermType& type, std::string_view sql) {
    switch (type.key && type.key->integer ? Family::Integer : type.family) {
    case Family::State:
    case Family::Integer:
    case Family::DateTime:
    case Family::Date: return fmt::format("CAST({} AS bigint)", sql);
    case Family::Decimal: return target.asDecimal(sql);
    case Family::Float: return fmt::format("CAST({} AS real)", sql);
    case Family::Double: return target.asDouble(sql);
    case Family::Boolean: return fmt::format("CAST({} AS boolean)", sql);
    case Family::Blank:
    case Family::Iri:
    case Family::Text: break;
    }
    return target.byCodePoint(target.asText(sql));
}

std::string isBound(const Value& value) {
    return hasType(value, [](const TermType&) { return true; });
}

Value provided(std::string_view condition, Value value) {
    if (condition == never) {
        return {};
    }
    for (auto& [type, sql] : value.parts) {
        sql = provided(condition, sql);
    }
    value.bound = value.bound && condition == always;
    return value;
}

Value limited(Value value) {
    std::size_t bytes = 0;
    for (const auto& [type, sql] : value.parts) {
        bytes += sql.size();
    }
    sql::checkExpressionSize(bytes);
    return value;
}

Row pick(const Row& row, const Columns& columns) {
    Row picked;
    picked.reserve(columns.size());
    for (const std::size_t column : columns) {
        picked.push_back(row[column]);
    }
    return picked;
}

Row operator+(Row left, const Row& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

Row qualified(std::string_view alias, Row row) {
    for (Value& value : row) {
        for (auto& [type, sql] : value.parts) {
            sql = fmt::format("{}.{}", alias, sql);
        }
    }
    return row;
}

std::vector<std::string> partsOf(const Row& row) {
    std::vector<std::string> parts;
    std::set<std::string_view> seen;
    for (const Value& value : row) {
        for (const auto& [type, sql] : value.parts) {
            if (seen.insert(sql).second) {
                parts.push_back(sql);
            }
        }
    }
    return parts;
}

}  // namespace starql::algebra::translating
