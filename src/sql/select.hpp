// A mapping's source as tables, conditions and outputs. The host fills it from its own analyser.
//
// All SQL text in here must mean the same under `search_path = pg_catalog, pg_temp` whatever the
// other settings are. A source that is not an inner join of tables is one `Table` with a subquery.
#pragma once

#include <compare>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sql/column_type.hpp"

namespace starql::sql {

/// Both parts are unquoted.
struct RelationName {
    std::string schema;
    std::string name;

    auto operator<=>(const RelationName&) const = default;
};

struct Column {
    std::string name;  ///< Unquoted.
    ColumnType type = ColumnType::Other;
    bool notNull = false;
    /// Columns of one class can be compared with `pg_catalog.=`, which then holds exactly when
    /// their natural lexical forms are equal. Any label will do, such as the type and collation,
    /// but all integers share one and that of `uuid` is "uuid". Empty where there is no such
    /// equality: floats, intervals, `timetz`, `char(n)`, nondeterministic collations, unknown
    /// types.
    std::string equalityClass;

    bool operator==(const Column&) const = default;
};

/// Indexes of columns on which no two rows agree, nulls aside.
using Key = std::vector<std::size_t>;

/// Valid and immediate: a row with no null in `columns` has its parent row.
struct ForeignKey {
    std::vector<std::size_t> columns;
    RelationName parent;
    std::vector<std::string> parentColumns;
};

/// An item of FROM. Two with the same `relation`, `only` and `subquery` hold the same rows and
/// must list the same columns in the same order.
struct Table {
    RelationName relation;  ///< A table or a view; empty for a subquery.
    bool only = false;      ///< `FROM ONLY`
    std::string subquery;   ///< One SELECT, without parentheses, that names its columns as below.
    std::vector<Column> columns;
    std::vector<Key> keys;  ///< Those that hold over all rows read, inheritance children included.
    std::vector<ForeignKey> foreignKeys;  ///< Likewise.
    std::optional<double> estimatedRows;
    bool rowSecurity = false;  ///< Policies may hide rows from some role.
};

struct ColumnRef {
    std::size_t table = 0;   ///< Index into `Select::tables`.
    std::size_t column = 0;  ///< Index into `Table::columns`.

    auto operator<=>(const ColumnRef&) const = default;
};

/// The SQL text `fixed[0] columns[0] fixed[1] ... fixed[n]`. It must not be volatile. The printer
/// puts it in parentheses and calls the tables `t1`, `t2` and so on, so a subquery inside it that
/// refers to `columns` must not use such an alias.
struct Expression {
    std::vector<std::string> fixed;
    std::vector<ColumnRef> columns;
    bool mayFail = false;  ///< Of a condition: it can raise an error in some row, as a cast can.

    auto operator<=>(const Expression&) const = default;
};

inline Expression plainColumn(ColumnRef column) {
    return {.fixed = {"", ""}, .columns = {column}};
}

/// The column, if the expression is nothing else.
inline std::optional<ColumnRef> asColumn(const Expression& expression) {
    if (expression.columns.size() == 1 && expression.fixed[0].empty() &&
        expression.fixed[1].empty()) {
        return expression.columns[0];
    }
    return std::nullopt;
}

struct Output {
    Column column;  ///< Its name in the source, and its type.
    Expression value;
};

struct Select {
    std::vector<std::shared_ptr<const Table>> tables;
    /// The conjuncts `a = b` over two columns of one equality class, under that class's equality.
    std::vector<std::pair<ColumnRef, ColumnRef>> equalities;
    std::vector<Expression> conditions;  ///< All other conjuncts of WHERE and ON.
    std::vector<Output> outputs;
    std::vector<Key> declaredKeys;  ///< Over `outputs`; unique on the user's word.
};

}  // namespace starql::sql
