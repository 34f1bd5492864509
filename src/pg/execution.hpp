// One historic run of a prepared query.
#pragma once

#include <memory>

#include "pg/parallel/leader.hpp"
#include "pg/prepared_query.hpp"
#include "pg/progress.hpp"
#include "pg/scan/server_database.hpp"
#include "pg/scope.hpp"

namespace starql::pg {

struct RunReport {
    ProcessReport total;  ///< Rows and times are summed over the processes, peaks the greatest.
    std::size_t workersLaunched = 0;
};

class Execution {
public:
    /// Finds the pulses and the slices, which may take a look at the data. `descriptor` has the
    /// columns that `form` implies. With `timed`, each operator's time is measured.
    Execution(const PreparedQuery& query, const engine::Period& period, ResultShape::Form form,
              TupleDescData* descriptor, bool timed);

    [[nodiscard]] TimeRange times() const { return times_; }
    [[nodiscard]] const Slicing& slicing() const { return slicing_; }

    /// Without a result set, the tuples are formed and dropped.
    RunReport run(ResultSet* result);

private:
    const PreparedQuery& query_;
    ResultShape shape_;
    TupleDescData* descriptor_;
    bool timed_;
    Progress progress_;
    SettingsScope settingsScope_;
    engine::Workspace workspace_;
    ServerDatabase database_;
    TupleWriter writer_;
    std::unique_ptr<engine::Evaluation> evaluation_;
    TimeRange times_;
    Slicing slicing_;
};

}  // namespace starql::pg
