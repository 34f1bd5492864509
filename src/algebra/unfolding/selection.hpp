// The rows and values that one scan asks of the database, as SQL text.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "algebra/unfolding/branch.hpp"
#include "algebra/unfolding/partition.hpp"
#include "sql/time_column.hpp"

namespace starql::algebra::unfolding {

/// Scans that agree on this can share a statement.
struct RowSource {
    std::vector<std::string> from;
    std::vector<std::string> joins;  ///< The conditions on more than one table.
    std::string stream;
    std::optional<sql::TimeColumn> time;
    std::optional<sql::Ranking> ranking;  ///< For a numbered window.
    /// All the conditions, if one may fail. Mixed with those of other scans, it could come to be
    /// tested in rows that the rest keep from it.
    std::vector<std::string> guarded;

    auto operator<=>(const RowSource&) const = default;
};

struct Field {
    std::string sql;
    sql::ColumnType type = sql::ColumnType::Other;
    bool computed = false;     ///< It might fail in a row that does not meet the conditions.
    bool hasEquality = false;  ///< Its values are equal in SQL only if their terms are.

    bool operator==(const Field&) const = default;
};

struct Selection {
    RowSource rows;
    std::vector<std::string> conditions;  ///< In the order of their source.
    std::vector<Field> present;           ///< Must not be null.
    std::vector<Field> fields;            ///< What the scan's terms are made from.
    std::set<std::string> mappings;
    std::vector<std::string> prefilters;  ///< The scan needs no row that fails one, but may get it.
    bool repeats = false;  ///< It is static, and the database should drop repeated rows.
};

/// The rows of a component, with no fields yet.
Selection selectionOf(const Branch& branch, const Component& component);

/// The FROM and WHERE of exactly the selected rows, at any time.
sql::Statement statementOf(const Selection& selection);

/// The operand must lie within the component.
Field fieldOf(const Branch& branch, const Component& component, const Operand& operand);

/// Of branches that each have one stamp and only tables.
std::vector<sql::TimedRows> timedRowsOf(std::span<const Branch> branches);

/// Turns each static table that only looks up one join value by a constant key into a scalar
/// subquery, so that the database passes on only the stream's rows with that value.
void inlineLookups(Branch& branch);

}  // namespace starql::algebra::unfolding
