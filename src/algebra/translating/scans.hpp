// Brings the rows of tables and of earlier queries in, as terms.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "algebra/plan_reads.hpp"
#include "algebra/translating/pulses.hpp"

namespace starql::algebra::translating {

/// Those of one query. They share a WITH query for each statement that the engine would send.
class Scans {
public:
    /// `results` has those of the queries before this one, as facts.
    Scans(Draft& draft, const Plan& plan, const QueryPlan& query, const Bounds& bounds,
          std::span<const Relation> results)
        : draft_(&draft), plan_(&plan), query_(&query), bounds_(&bounds), results_(results) {}

    /// `names` are those of `Step::columns`.
    Relation scanned(const ScanStep& step, std::span<const std::string> names);

private:
    struct Rows {
        std::string name;
        std::string time;  ///< Empty if they are static.
        std::vector<std::string> columns;
    };

    const Rows& rowsOf(ReadUse use);
    Relation ofRead(const ScanStep& step, ReadUse use, std::span<const std::string> names);
    Relation ofResults(const ScanStep& step, const Source& source,
                       std::span<const std::string> names);
    Relation give(Select& select, const ScanStep& step, const std::string& time,
                  const std::function<Value(std::size_t)>& column,
                  std::span<const std::string> names) const;

    Draft* draft_;
    const Plan* plan_;
    const QueryPlan* query_;
    const Bounds* bounds_;
    std::span<const Relation> results_;
    std::map<ReadUse, Rows> rows_;
};

}  // namespace starql::algebra::translating
