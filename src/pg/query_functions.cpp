// The SQL functions that take a query: run, run_as, explain, translate and validate.
#include <chrono>

#include "base/characters.hpp"
#include "pg/explain.hpp"
#include "pg/model/catalog.hpp"
#include "pg/parameters.hpp"
#include "pg/plan_cache.hpp"
#include "pg/translation.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "catalog/pg_type_d.h"
#include "funcapi.h"
}

namespace starql::pg {
namespace {

/// Where a function has the arguments that all of them share.
struct Positions {
    int query;
    int since;  ///< `until` follows it.
    int params;
    int dialect;
};

QueryRequest requestOf(const Arguments& arguments, Positions at) {
    return {arguments.text(at.query), readParameters(arguments.json(at.params)),
            dialectOf(arguments.text(at.dialect))};
}

std::shared_ptr<const PreparedQuery> prepare(const Arguments& arguments, Positions at) {
    Warnings warnings;
    auto query = acquireQuery(requestOf(arguments, at), warnings);
    warn(warnings);
    return query;
}

engine::Period periodOf(const Arguments& arguments, Positions at) {
    return {arguments.optionalInstant(at.since), arguments.optionalInstant(at.since + 1)};
}

Datum run(const Arguments& arguments, Positions at, ResultShape::Form form) {
    const auto query = prepare(arguments, at);
    ResultSet result(arguments);
    Execution(*query, periodOf(arguments, at), form, result.descriptor(), false).run(&result);
    return 0;
}

TupleDesc bindingsDescriptor() {
    return server([] {
        TupleDesc descriptor = CreateTemplateTupleDesc(2);
        TupleDescInitEntry(descriptor, 1, "time", TIMESTAMPTZOID, -1, 0);
        TupleDescInitEntry(descriptor, 2, "bindings", JSONBOID, -1, 0);
        return descriptor;
    });
}

Explanation explain(const PreparedQuery& query, const engine::Period& period, bool withRun) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    Execution execution(query, period, ResultShape::Form::Bindings, bindingsDescriptor(), withRun);
    Explanation explanation{query, execution.times(), execution.slicing(), missingIndexes(query)};
    if (withRun) {
        explanation.report = execution.run(nullptr);
        explanation.milliseconds =
            std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    }
    return explanation;
}

void addFinding(ResultSet& result, std::string_view severity, const Diagnostic& finding,
                std::string_view state) {
    const auto& position = finding.position;
    const auto number = [](std::size_t value) { return Int32GetDatum(static_cast<int>(value)); };
    result.add({textDatum(severity),
                position ? std::optional(number(position->line)) : std::nullopt,
                position ? std::optional(number(position->column)) : std::nullopt,
                textDatum(finding.message),
                finding.hint.empty() ? std::nullopt : std::optional(textDatum(finding.hint)),
                textDatum(state)});
}

}  // namespace

STARQL_FUNCTION(starql_run) {
    return run(arguments, {.query = 0, .since = 1, .params = 3, .dialect = 5},
               arguments.boolean(4) ? ResultShape::Form::Terms : ResultShape::Form::Bindings);
}

STARQL_FUNCTION(starql_run_as) {
    if (server([&] { return get_call_result_type(arguments.call(), nullptr, nullptr); }) !=
        TYPEFUNC_COMPOSITE) {
        throw arguments.invalid(0, "must be of a row type")
            .hint("Pass NULL::name_of_a_table_or_type.");
    }
    return run(arguments, {.query = 1, .since = 2, .params = 4, .dialect = 5},
               ResultShape::Form::RowType);
}

STARQL_FUNCTION(starql_explain) {
    const std::string format = foldCase(arguments.text(4));
    if (format != "text" && format != "json") {
        throw arguments.invalid(4, R"(must be "text" or "json")");
    }
    constexpr Positions at{.query = 0, .since = 1, .params = 5, .dialect = 6};
    const auto query = prepare(arguments, at);
    const Explanation explanation = explain(*query, periodOf(arguments, at), arguments.boolean(3));
    ResultSet result(arguments);
    for (const std::string& line :
         format == "json" ? std::vector{explainAsJson(explanation)} : explainAsText(explanation)) {
        result.add({textDatum(line)});
    }
    return 0;
}

STARQL_FUNCTION(starql_translate) {
    const std::string target = foldCase(arguments.text(1));
    if (target != "postgresql" && target != "spark") {
        throw arguments.invalid(1, R"(must be "postgresql" or "spark")");
    }
    constexpr Positions at{.query = 0, .since = 2, .params = 4, .dialect = 5};
    Warnings warnings;
    const std::string select = translation(requestOf(arguments, at),
                                           target == "spark" ? System::Spark : System::Postgresql,
                                           periodOf(arguments, at), warnings);
    warn(warnings);
    return textDatum(select);
}

STARQL_FUNCTION(starql_validate) {
    QueryRequest request{.query = arguments.text(0), .dialect = dialectOf(arguments.text(2))};
    const std::string parameters = arguments.json(1);
    const SharedModel model = currentModel();
    Warnings warnings;
    const std::optional<Diagnostic> failure = attempt([&] {
        request.parameters = readParameters(parameters);
        prepareQuery(*model, request, warnings);
    });
    if (!failure) {
        // Advice unfolds variations of the query, whose faults are not the query's.
        attempt([&] { adviseOn(*model, request, warnings); });
    }
    ResultSet result(arguments);
    if (failure) {
        addFinding(result, "error", *failure, failure->state());
    }
    for (const Diagnostic& warning : warnings) {
        addFinding(result, "warning", warning, "01000");
    }
    return 0;
}

}  // namespace starql::pg
