// Writes to a query's result table, with plain statements, so its triggers and constraints apply.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pg/live/run_record.hpp"
#include "pg/result/result_set.hpp"

namespace starql::pg {

/// Lives within one transaction, and acts with the rights of the query's owner.
class ResultSink {
public:
    /// Throws if the table is gone, lacks a column, or belongs to someone who could gain the
    /// owner's rights by a trigger.
    ResultSink(const RunRecord& record, const std::vector<std::string>& variables);

    /// Collects the rows for `insert`.
    ResultSet& pending() { return pending_; }

    /// Returns the number of rows. They lie in `times`, which listeners are told at commit.
    std::int64_t insert(TimeRange times);
    void remove(TimeRange times) const;

    [[nodiscard]] std::optional<Instant> newest() const;

private:
    const RunRecord& record_;
    std::string table_;
    std::vector<std::string> columns_;
    ResultSet pending_;
};

}  // namespace starql::pg
