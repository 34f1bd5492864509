#include "sql/print.hpp"

#include <fmt/format.h>

namespace starql::sql {
namespace {

std::string doubling(std::string_view special, std::string_view text) {
    std::string result;
    for (const char byte : text) {
        result.append(special.find(byte) == std::string_view::npos ? 1 : 2, byte);
    }
    return result;
}

}  // namespace

std::string aliasOf(std::size_t position) {
    return fmt::format("t{}", position + 1);
}

std::string quoteIdentifier(std::string_view name) {
    return '"' + doubling("\"", name) + '"';
}

std::string quoteRelation(const RelationName& relation) {
    return quoteIdentifier(relation.schema) + '.' + quoteIdentifier(relation.name);
}

std::string quoteString(std::string_view text) {
    // Only the E form reads a backslash alike under both values of standard_conforming_strings.
    const bool escapes = text.find('\\') != std::string_view::npos;
    return (escapes ? "E'" : "'") + doubling("'\\", text) + '\'';
}

std::string fromItem(const Table& table, std::size_t position) {
    if (!table.subquery.empty()) {
        return fmt::format("({}) {}", table.subquery, aliasOf(position));
    }
    return fmt::format("{}{} {}", table.only ? "ONLY " : "", quoteRelation(table.relation),
                       aliasOf(position));
}

std::string toString(const Expression& expression, std::span<const Table* const> from) {
    std::string text = expression.fixed.front();
    for (std::size_t i = 0; i < expression.columns.size(); ++i) {
        const auto [table, column] = expression.columns[i];
        text += aliasOf(table) + '.' + quoteIdentifier(from[table]->columns[column].name);
        text += expression.fixed[i + 1];
    }
    return asColumn(expression) ? text : '(' + text + ')';
}

std::string conjunction(std::span<const std::string> conditions) {
    return fmt::to_string(fmt::join(conditions, " AND "));
}

std::string disjunction(std::span<const std::string> conditions) {
    return fmt::format("({})", fmt::join(conditions, " OR "));
}

std::string equals(std::string_view left, std::string_view right) {
    return fmt::format("{} = {}", left, right);
}

std::string isNotNull(std::string_view value) {
    return fmt::format("{} IS NOT NULL", value);
}

std::string onlyIf(std::string_view condition, std::string_view value) {
    return fmt::format("CASE WHEN {} THEN {} END", condition, value);
}

std::string toString(const Statement& statement) {
    std::string text = statement.distinct ? "SELECT DISTINCT" : "SELECT";
    if (!statement.columns.empty()) {
        text += fmt::format(" {}", fmt::join(statement.columns, ", "));
    }
    if (!statement.from.empty()) {
        text += fmt::format(" FROM {}", fmt::join(statement.from, ", "));
    }
    if (!statement.where.empty()) {
        text += " WHERE " + conjunction(statement.where);
    }
    if (!statement.groupBy.empty()) {
        text += fmt::format(" GROUP BY {}", fmt::join(statement.groupBy, ", "));
    }
    if (!statement.orderBy.empty()) {
        text += " ORDER BY " + statement.orderBy;
    }
    return statement.firstRowOnly ? text + " LIMIT 1" : text;
}

std::string scalar(const Statement& statement) {
    return '(' + toString(statement) + ')';
}

}  // namespace starql::sql
