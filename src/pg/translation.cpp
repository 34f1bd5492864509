#include "pg/translation.hpp"

#include "algebra/planner.hpp"
#include "algebra/result_types.hpp"
#include "algebra/translate.hpp"
#include "pg/model/result_table.hpp"
#include "pg/script_mappings.hpp"
#include "pg/spark/select.hpp"

namespace starql::pg {
namespace {

/// As `starql_register` finds them.
std::vector<algebra::TranslatedColumn> columnsOf(const algebra::Script& unoptimised) {
    const std::vector<algebra::ResultType> types = algebra::resultTypes(unoptimised);
    std::vector<algebra::TranslatedColumn> columns;
    for (std::string& name : columnNamesOf(unoptimised.queries.back())) {
        columns.push_back({std::move(name), types.at(columns.size())});
    }
    return columns;
}

/// Nothing if the mapping's source can be written for Spark as a whole.
std::optional<std::string> obstacleIn(const MappingDefinition& mapping, const sql::Target& spark) {
    try {
        sparkSelect(spark, mapping.source.text(), mapping.searchPath);
    } catch (const sql::Untranslatable& refusal) {
        return refusal.construct();
    }
    return std::nullopt;
}

/// A statement blends the sources of several mappings, so each is tried alone for the refusal.
std::string rewritten(const std::vector<const MappingOrigin*>& mappings, const sql::Target& spark,
                      const std::string& select) {
    try {
        return sparkSelect(spark, select, "pg_catalog");
    } catch (const sql::Untranslatable& refusal) {
        std::vector<std::string> suspects;
        for (const MappingOrigin* origin : mappings) {
            const std::optional<std::string> obstacle = obstacleIn(origin->definition, spark);
            if (obstacle == refusal.construct()) {
                suspects = {origin->definition.name};
                break;
            }
            if (obstacle) {
                suspects.push_back(origin->definition.name);
            }
        }
        if (suspects.empty()) {
            throw;
        }
        throw refusal.in(suspects).hint(
            "Move it into a view, and give Spark a view of the same name.");
    }
}

}  // namespace

std::string translation(const QueryRequest& request, System system, const engine::Period& period,
                        Warnings& warnings) {
    const SharedModel model = currentModel();
    const algebra::Script plain =
        compileQuery(*model, request, warnings, algebra::Optimisation::Off).script;
    algebra::checkTranslatable(plain);
    Warnings repeated;
    const algebra::Script script =
        compileQuery(*model, request, repeated, algebra::Optimisation::On).script;
    const sql::Target target =
        system == System::Postgresql
            ? sql::postgresql()
            : sql::spark(std::bind_front(rewritten, mappingsOf(script, *model)));
    return algebra::translate(algebra::makePlan(script), target,
                              {period.since, period.until, columnsOf(plain)});
}

}  // namespace starql::pg
