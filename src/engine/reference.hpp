// The reference evaluator: each pulse from nothing, straight from the definitions of the algebra.
// It shares no operator and no optimiser pass with the incremental engine, which must agree with
// it.
#pragma once

#include "algebra/script.hpp"
#include "engine/evaluation.hpp"

namespace starql::engine {

class ReferenceEvaluation final : public Evaluation {
public:
    ReferenceEvaluation(const algebra::Script& script, Database& database, Workspace& workspace)
        : Evaluation(script.queries, script.reads, database, workspace), script_(script) {}

private:
    std::unique_ptr<Cursor> evaluate(std::size_t query, Pulses pulses) override;

    const algebra::Script& script_;
};

}  // namespace starql::engine
