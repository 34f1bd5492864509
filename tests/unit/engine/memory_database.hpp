// Runs queries over readings in memory, with one read for each property in place of mappings.
#pragma once

#include <string>
#include <vector>

#include "algebra/plan.hpp"
#include "engine/evaluation.hpp"
#include "engine/query_generator.hpp"

namespace starql::test {

enum class Engine : bool { Reference, Incremental };

struct RunOptions {
    Engine engine = Engine::Incremental;
    engine::Period period;
    std::size_t batchRows = 1024;  ///< The most that the database gives at once.
    Duration sliceLength = 0;      ///< If not 0, the run is cut into slices, as for workers.
    std::size_t memoryLimit = std::size_t{1} << 30;
    std::size_t* peakBytes = nullptr;
};

/// A line for each row, such as `12 :k0 3`, in time order and sorted within one time.
std::vector<std::string> run(const std::string& query, const std::vector<Reading>& readings,
                             const RunOptions& options = {});

struct Cycle {
    Instant watermark = 0;
    int pulses = 0;         ///< If not 0, it is cut short after about that many.
    bool rebuilds = false;  ///< The state is lost before it.
    bool knowsSilence = false;
};

struct LiveResult {
    std::vector<std::string> lines;
    Instant checkpoint = 0;
    std::uint64_t rowsIn = 0;
    std::size_t peakBytes = 0;
};

/// Each cycle sees only the readings before its watermark.
LiveResult runLive(const std::string& query, const std::vector<Reading>& readings, Instant since,
                   const std::vector<Cycle>& cycles, std::size_t batchRows = 1024);

algebra::Plan planOf(const std::string& query);

}  // namespace starql::test
