// The incremental engine: runs a plan's operators from pulse to pulse.
#pragma once

#include <cstdint>
#include <vector>

#include "algebra/plan.hpp"
#include "engine/evaluation.hpp"

namespace starql::engine {

/// For the workspace of a run.
std::vector<std::string> iriPrefixesOf(const algebra::Plan& plan);

class IncrementalEvaluation final : public Evaluation {
public:
    IncrementalEvaluation(const algebra::Plan& plan, Database& database, Workspace& workspace,
                          bool timed = false);

    [[nodiscard]] Statistics statistics() const override { return statistics_; }

private:
    std::unique_ptr<Cursor> evaluate(std::size_t query, Pulses pulses) override;

    const algebra::Plan& plan_;
    bool timed_;
    Statistics statistics_;
};

}  // namespace starql::engine
