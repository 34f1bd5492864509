// What starql_explain shows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pg/execution.hpp"

namespace starql::pg {

struct Explanation {
    const PreparedQuery& query;
    TimeRange times;
    Slicing slicing;
    std::vector<std::string> notes;
    std::optional<RunReport> report;
    double milliseconds = 0;  ///< Of the run, if there was one.
};

/// Advice on the streams that `query` reads and that lack an index on their time.
std::vector<std::string> missingIndexes(const PreparedQuery& query);

std::vector<std::string> explainAsText(const Explanation& explanation);
std::string explainAsJson(const Explanation& explanation);

}  // namespace starql::pg
