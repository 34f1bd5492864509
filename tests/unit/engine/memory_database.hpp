// Runs queries over readings in memory, with one read for each property in place of mappings.
#pragma once

#include <string>
#include <vector>

#include "engine/query_generator.hpp"
#include "engine/scenario.hpp"

namespace starql::test {

std::vector<std::string> run(const std::string& query, const std::vector<Reading>& readings,
                             const RunOptions& options = {});

LiveResult runLive(const std::string& query, const std::vector<Reading>& readings, Instant since,
                   const std::vector<Cycle>& cycles, std::size_t batchRows = 1024);

algebra::Plan planOf(const std::string& query);

}  // namespace starql::test
