// The incremental engine: runs a plan's operators from pulse to pulse.
#pragma once

#include <cstdint>
#include <vector>

#include "algebra/plan.hpp"
#include "engine/evaluation.hpp"

namespace starql::engine {

struct StepStatistics {
    std::uint64_t rows = 0;         ///< Given out.
    std::uint64_t nanoseconds = 0;  ///< Only if the run is timed.
    std::uint64_t peakBytes = 0;
};

/// By query, then by step.
using Statistics = std::vector<std::vector<StepStatistics>>;

/// For the workspace of a run.
std::vector<std::string> iriPrefixesOf(const algebra::Plan& plan);

class IncrementalEvaluation final : public Evaluation {
public:
    IncrementalEvaluation(const algebra::Plan& plan, Database& database, Workspace& workspace,
                          bool timed = false);

    /// Of all cursors so far.
    [[nodiscard]] const Statistics& statistics() const { return statistics_; }

private:
    std::unique_ptr<Cursor> evaluate(std::size_t query, Pulses pulses) override;

    const algebra::Plan& plan_;
    bool timed_;
    Statistics statistics_;
};

}  // namespace starql::engine
