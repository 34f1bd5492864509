// starql_check_consistency.
#include "algebra/consistency.hpp"
#include "pg/workspace.hpp"

#include <nlohmann/json.hpp>

#include "algebra/planner.hpp"
#include "engine/incremental.hpp"
#include "pg/result/result_set.hpp"
#include "pg/scan/server_database.hpp"
#include "pg/scope.hpp"
#include "pg/script_mappings.hpp"
#include "pg/settings.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "utils/fmgrprotos.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"
}

namespace starql::pg {
namespace {

using Json = nlohmann::json;

/// Always incremental: the reference evaluator would visit every microsecond.
void runScript(const algebra::Script& script, const SessionModel& model,
               const engine::Period& period, const algebra::RowSink& sink) {
    const algebra::Plan plan = algebra::makePlan(script);
    const SettingsScope scope(
        {{"jit", "off"}, {"search_path", searchPathOf(mappingsOf(script, model))}});
    engine::Workspace workspace = workspaceFor(&plan);
    ServerDatabase database(workspace);
    {
        engine::IncrementalEvaluation evaluation(plan, database, workspace, false);
        std::vector<rdf::Term> terms(script.queries.back().columns.size());
        evaluation.run(evaluation.schedule(period), terms.size(), [&](const engine::Rows& rows) {
            for (std::size_t i = 0; i < rows.size(); ++i) {
                checkInterrupt();
                std::ranges::transform(rows[i], terms.begin(), [&](const engine::Value& value) {
                    return workspace.terms().toTerm(value);
                });
                sink(rows.tag(i), terms);
            }
        });
    }
    database.closePortals();
}

std::string nameOf(const rdf::Term& individual) {
    return individual.kind == rdf::TermKind::Blank ? "_:" + individual.text : individual.text;
}

std::string witnessOf(const algebra::Violation& violation) {
    Json witness = Json::object();
    if (violation.subject != nullptr) {
        witness["subject"] = nameOf(*violation.subject);
    }
    if (const rdf::Term* object = violation.object; object != nullptr) {
        if (object->kind != rdf::TermKind::Literal) {
            witness["object"] = nameOf(*object);
        } else {
            witness["value"] = object->text;
            witness["datatype"] = object->datatype;
        }
        if (!object->language.empty()) {
            witness["language"] = object->language;
        }
    }
    if (!violation.classes.empty()) {
        witness["classes"] = violation.classes;
    }
    if (!violation.properties.empty()) {
        witness["properties"] = violation.properties;
    }
    if (!violation.promise.empty()) {
        witness["promise"] = violation.promise;
    }
    return witness.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void addRow(const algebra::Violation& violation, MemoryContext scratch, ResultSet& result) {
    MemoryContext callerContext = MemoryContextSwitchTo(scratch);
    const std::string json = toServer(witnessOf(violation));
    const Datum witness =
        server([&] { return DirectFunctionCall1(jsonb_in, CStringGetDatum(json.c_str())); });
    result.add({violation.time ? std::optional(TimestampTzGetDatum(toTimestamp(*violation.time)))
                               : std::nullopt,
                textDatum(violation.axiom), witness});
    MemoryContextSwitchTo(callerContext);
    MemoryContextReset(scratch);
}

}  // namespace

STARQL_FUNCTION(starql_check_consistency) {
    // With both bounds given, no statement has to find the ends of the streams.
    const engine::Period period{arguments.optionalInstant(0).value_or(beginningOfTime),
                                arguments.optionalInstant(1).value_or(endOfTime)};
    const SharedModel model = loadModel();
    ResultSet result(arguments);
    MemoryContext scratch = server([] {
        return AllocSetContextCreate(CurrentMemoryContext, "starql violation",
                                     ALLOCSET_DEFAULT_SIZES);
    });
    algebra::checkConsistency(
        *model, settings().maxStateBytes(),
        [&](const algebra::Script& script, const algebra::RowSink& sink) {
            runScript(script, *model,
                      script.queries.back().sources.empty() ? engine::Period() : period, sink);
        },
        [&](const algebra::Violation& violation) { addRow(violation, scratch, result); });
    return 0;
}

}  // namespace starql::pg
