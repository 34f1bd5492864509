// The statement that is being written: a WITH query for each relation on the way to the answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "algebra/translating/value.hpp"
#include "sql/print.hpp"

namespace starql::algebra::translating {

/// A WITH query. The parts of its values are the names of its columns.
struct Relation {
    std::string name;
    /// When a row holds. Static rows have no time, and others have a pulse. Facts have two times,
    /// those of the oldest and the newest reading in them, and hold while both are in the window.
    Row times;
    Row columns;
    bool hasSpans = false;  ///< The times are instead the first and the last of a row's pulses.

    [[nodiscard]] bool isStatic() const { return times.empty(); }
    [[nodiscard]] const std::string& pulse() const { return times.front().onlyPart(); }
    [[nodiscard]] const std::string& oldest() const { return times.front().onlyPart(); }
    [[nodiscard]] const std::string& newest() const { return times.back().onlyPart(); }
};

/// One of `Relation::times`, or another integer that is never null.
Value timeAt(std::string sql);

/// Its names are its own, and each is given once. No text of a user becomes one.
class Draft {
public:
    explicit Draft(const Target& target) : target_(&target) {}

    [[nodiscard]] const Target& target() const { return *target_; }

    /// A name for a column. `stem` is for the reader, who gets its letters and digits.
    std::string newColumn(std::string_view stem);
    /// That of a name from `newColumn`, or null.
    [[nodiscard]] const std::string* stemOf(std::string_view column) const;

    /// Adds a WITH query and returns its name. If `columns` is empty, the query names them.
    std::string define(std::string_view stem, const std::string& query,
                       const std::vector<std::string>& columns = {});

    /// The bag union of relations whose `times` and `columns` are expressions, and whose `name` is
    /// the FROM for them.
    Relation unite(std::string_view stem, const std::vector<Relation>& inputs);

    /// A static relation of constants.
    Relation table(const std::vector<Row>& rows, std::size_t width);

    [[nodiscard]] std::string finish(const sql::Statement& answer) const;

private:
    struct Alignment;

    Alignment align(const std::vector<Row>& rows);

    const Target* target_;
    std::map<std::string, std::string, std::less<>> stems_;  ///< By column.
    std::size_t relations_ = 0;
    std::string text_;
};

/// Builds a WITH query from a SELECT.
class Select {
public:
    Select(Draft& draft, std::vector<std::string> from)
        : draft_(&draft), statement_{.from = std::move(from)} {}
    Select(Draft& draft, const Relation& from) : Select(draft, std::vector{from.name}) {}

    // Each adds to the list what it lacks, and returns the columns that have it.
    std::string add(const std::string& sql, std::string_view stem = "v");
    Value add(Value value, std::string_view stem = "v");
    Row add(Row row);

    Select& where(const std::string& condition);
    Select& distinct();
    Select& groupBy(const Row& keys);

    /// Adds both rows, and ends the query.
    Relation give(std::string_view stem, const Row& times, const Row& columns);

private:
    Draft* draft_;
    sql::Statement statement_;
    std::map<std::string, std::string> columns_;  ///< By their SQL.
};

/// ` OVER (...)`, for the rows that agree on `partition`. `order` may end with a frame.
std::string over(const Row& partition, std::string_view order);

}  // namespace starql::algebra::translating
