// The one printer of SQL. Its text is meant for `search_path = pg_catalog, pg_temp` and depends on
// no other setting.
// A run puts the schemas of its mappings after `pg_catalog`, for the bodies of their functions.
//
// Names and strings are quoted for PostgreSQL. sql/target.hpp has what other systems spell
// otherwise.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sql/select.hpp"

namespace starql::sql {

std::string quoteIdentifier(std::string_view name);
std::string quoteRelation(const RelationName& relation);
std::string quoteString(std::string_view text);

/// Of the item of FROM at `position`, counted from 0.
std::string aliasOf(std::size_t position);

/// That item, with its alias.
std::string fromItem(const Table& table, std::size_t position);

/// A text that can be the operand of any operator. The columns index `from`.
std::string toString(const Expression& expression, std::span<const Table* const> from);

/// Both take at least one operand. A disjunction is put in parentheses.
std::string conjunction(std::span<const std::string> conditions);
std::string disjunction(std::span<const std::string> conditions);

std::string equals(std::string_view left, std::string_view right);
std::string isNotNull(std::string_view value);

/// `value` where `condition` holds; elsewhere null, without being evaluated.
std::string onlyIf(std::string_view condition, std::string_view value);

/// A SELECT whose parts are printed already.
struct Statement {
    std::vector<std::string> columns;
    std::vector<std::string> from;
    std::vector<std::string> where;
    std::string orderBy;
    bool firstRowOnly = false;
    bool distinct = false;
    std::vector<std::string> groupBy;

    bool operator==(const Statement&) const = default;
};

std::string toString(const Statement& statement);

/// The value of a statement of one column and at most one row.
std::string scalar(const Statement& statement);

}  // namespace starql::sql
