#include "pg/execution.hpp"

#include "engine/reference.hpp"
#include "pg/workspace.hpp"

namespace starql::pg {
namespace {

void addTo(ProcessReport& total, const ProcessReport& part) {
    total.rows += part.rows;
    total.directRows += part.directRows;
    total.peakBytes = std::max(total.peakBytes, part.peakBytes);
    for (std::size_t query = 0; query < part.statistics.size(); ++query) {
        for (std::size_t step = 0; step < part.statistics[query].size(); ++step) {
            engine::StepStatistics& sum = total.statistics[query][step];
            const engine::StepStatistics& own = part.statistics[query][step];
            sum.rows += own.rows;
            sum.nanoseconds += own.nanoseconds;
            sum.peakBytes = std::max(sum.peakBytes, own.peakBytes);
        }
    }
}

}  // namespace

Execution::Execution(const PreparedQuery& query, const engine::Period& period,
                     ResultShape::Form form, TupleDescData* descriptor, bool timed)
    : query_(query),
      shape_(query.shape(form)),
      descriptor_(descriptor),
      timed_(timed),
      progress_(query.title),
      // The statements only read and sort; compiling them anew for each slice would cost more.
      settingsScope_({{"jit", "off"}, {"search_path", query.searchPath}}),
      workspace_(workspaceFor(query.plan ? &*query.plan : nullptr)),
      database_(workspace_, progress_.meter()),
      writer_(shape_, descriptor, workspace_.terms()) {
    if (query.plan) {
        evaluation_ = std::make_unique<engine::IncrementalEvaluation>(*query.plan, database_,
                                                                      workspace_, timed);
    } else {
        evaluation_ =
            std::make_unique<engine::ReferenceEvaluation>(query.script, database_, workspace_);
    }
    times_ = evaluation_->schedule(period);
    const algebra::Query& last = query.script.queries.back();
    if (const std::optional<Grid> pulses = algebra::pulseGrid(last.timing, last.sources)) {
        progress_.expect({pulses->origin + last.timing.stampOffset, pulses->step}, times_);
    }
    slicing_ = query.plan ? chooseSlices(*query.plan, *evaluation_, database_, times_, *descriptor)
                          : serially(times_, "starql.enable_incremental is off");
    database_.closePortals();
}

RunReport Execution::run(ResultSet* result) {
    Leader leader{*evaluation_, writer_, descriptor_, result};
    std::vector<ProcessReport> workers;
    if (query_.plan && slicing_.workers > 0) {
        workers = runInParallel({*query_.plan, evaluation_->lifetimes(), slicing_.slices, shape_,
                                 progress_.meter(), timed_},
                                slicing_.workers, leader);
    } else {
        std::string dropped;
        evaluation_->run(*progress_.meter().follow(evaluation_->open(times_), times_),
                         shape_.names.size(), [&](const engine::Rows& rows) {
                             leader.rows += rows.size();
                             dropped.clear();
                             result != nullptr ? writer_.write(rows, *result)
                                               : writer_.pack(rows, dropped);
                         });
    }
    database_.closePortals();
    RunReport report{{evaluation_->statistics(), workspace_.budget().peak(), leader.rows,
                      database_.directRows()},
                     workers.size()};
    for (const ProcessReport& worker : workers) {
        addTo(report.total, worker);
    }
    return report;
}

}  // namespace starql::pg
