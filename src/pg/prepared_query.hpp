#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algebra/plan.hpp"
#include "algebra/unfold.hpp"
#include "pg/model/model_cache.hpp"
#include "pg/result/result_former.hpp"

namespace starql::pg {

/// A query compiled against a model, for the engine that the settings choose.
struct PreparedQuery {
    std::string title;  ///< Its registered name, or the start of its text.
    algebra::Script script;
    std::optional<algebra::Plan> plan;  ///< None for the reference evaluator.
    std::vector<mapping::Stream> streams;
    /// For the bodies of the functions that mappings, views and policies call: `pg_catalog`, then
    /// the schemas that the query's mappings were defined with. The caller's path has no say,
    /// unless the text names tables: the path on which they were found then follows.
    std::string searchPath;
    std::vector<Oid> relations;  ///< Those that its mappings name, whether it reads them or not.
    bool readsClock = false;     ///< It holds the time at which it was prepared, or a random seed.
    Dependencies tables;         ///< Of those that the text names.
    std::optional<std::string> callersPath;  ///< If they were looked for on that.

    [[nodiscard]] ResultShape shape(ResultShape::Form form) const;
    /// Those of a result table, after `time` and before they are folded.
    [[nodiscard]] std::vector<std::string> columnNames() const;
};

/// A query as its caller gives it.
struct QueryRequest {
    std::string query;                                ///< A text, or a registered name.
    algebra::Parameters parameters;                   ///< They override the registered ones.
    syntax::Dialect dialect = syntax::Dialect::Auto;  ///< Of a text.
    bool live = false;                                ///< As in `LoweringContext`.

    auto operator<=>(const QueryRequest&) const = default;
};

/// It locks only the tables that the text names; `acquireQuery` gives a query that may be run.
PreparedQuery prepareQuery(const SessionModel& model, const QueryRequest& request,
                           Warnings& warnings);

/// The same without a plan, whatever the settings say.
PreparedQuery compileQuery(const SessionModel& model, const QueryRequest& request,
                           Warnings& warnings, algebra::Optimisation optimisation);

/// Adds the warnings that only validation gives, for a query that `prepareQuery` accepts.
void adviseOn(const SessionModel& model, const QueryRequest& request, Warnings& warnings);

}  // namespace starql::pg
