// Runs the slices of a plan in parallel workers and in the leader.
//
// Every process takes the next slice from a shared counter, evaluates it from empty state and forms
// its tuples. The leader alone writes the result, slice by slice, and so restores time order. It
// needs no worker: if none starts, it takes all slices itself.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/incremental.hpp"
#include "pg/parallel/slicing.hpp"
#include "pg/progress.hpp"
#include "pg/result/tuple_writer.hpp"

namespace starql::pg {

/// All that a worker knows.
struct ParallelJob {
    algebra::Plan plan;
    engine::Lifetimes lifetimes;
    std::vector<TimeRange> slices;
    ResultShape shape;
    ProgressMeter progress;
    bool timed = false;
};

/// What one process did.
struct ProcessReport {
    engine::Statistics statistics;
    std::uint64_t peakBytes = 0;
    std::uint64_t rows = 0;
    std::uint64_t directRows = 0;  ///< Of its input, read without the executor.
};

/// The leader's own means of evaluation.
struct Leader {
    engine::Evaluation& evaluation;
    TupleWriter& writer;
    TupleDescData* descriptor;
    ResultSet* result;  ///< Null to form the tuples and drop them.
    std::uint64_t rows = 0;
};

/// Returns a report for each worker that started.
std::vector<ProcessReport> runInParallel(const ParallelJob& job, int workers, Leader& leader);

}  // namespace starql::pg
