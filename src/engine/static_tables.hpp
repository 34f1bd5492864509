// Hands the rows of a query's static reads to their scans.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "algebra/plan.hpp"
#include "engine/database.hpp"

namespace starql::engine {

/// The first round has all rows of a table, and later ones have none. But a query without a window
/// takes in batches the tables that it need not hold.
class StaticTables {
public:
    using Key = std::optional<std::size_t>;  ///< As `ScanStep::read`.

    StaticTables(const algebra::QueryPlan& plan, std::size_t batchRows);

    /// Whether something needs all rows of a step in the first round.
    [[nodiscard]] bool isWhole(std::size_t step) const { return whole_[step]; }

    /// The rows of the current round, which stay in this place. Null until the table is added.
    [[nodiscard]] const Rows* find(Key read) const;
    const Rows& add(Key read, std::unique_ptr<Cursor> cursor, std::size_t width,
                    std::pmr::memory_resource* memory);

    /// Whether neither this round nor a later one has rows.
    [[nodiscard]] bool empty() const { return empty_; }
    /// Whether a round after this one can have rows.
    [[nodiscard]] bool continues() const;
    /// Ends a round. Reads no more of the tables that only `satisfied` steps depend on.
    void next(const std::vector<bool>& satisfied);

private:
    struct Table {
        std::unique_ptr<Cursor> cursor;  ///< Null once it has given all.
        std::pmr::memory_resource* memory;
        Rows rows;
    };

    [[nodiscard]] bool hasScanAmong(Key read, const std::vector<bool>& steps) const;
    void fill(Table& table, bool whole) const;

    const algebra::QueryPlan& plan_;
    std::size_t batchRows_;
    std::vector<bool> whole_;
    std::map<Key, Table> tables_;
    bool empty_ = false;
};

}  // namespace starql::engine
