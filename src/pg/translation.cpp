#include "pg/translation.hpp"

#include "algebra/planner.hpp"
#include "algebra/result_types.hpp"
#include "algebra/translate.hpp"
#include "pg/result_table.hpp"
#include "pg/script_mappings.hpp"
#include "pg/spark_select.hpp"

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

/// The statements that Spark is given blend the sources of several mappings.
bool causes(const MappingDefinition& mapping, const sql::Untranslatable& refusal,
            const sql::Target& spark) {
    try {
        sparkSelect(spark, mapping.source.text(), mapping.searchPath);
    } catch (const sql::Untranslatable& own) {
        return own.construct() == refusal.construct();
    }
    return false;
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
            : sql::spark([](const sql::Target& spark, const std::string& select) {
                  return sparkSelect(spark, select, "pg_catalog");
              });
    try {
        return algebra::translate(algebra::makePlan(script), target,
                                  {period.since, period.until, columnsOf(plain)});
    } catch (const sql::Untranslatable& refusal) {
        for (const MappingOrigin* origin : mappingsOf(script, *model)) {
            if (system == System::Spark && causes(origin->definition, refusal, target)) {
                throw refusal.in({&origin->definition.name, 1})
                    .hint("Move it into a view, and give Spark a view of the same name.");
            }
        }
        throw;
    }
}

}  // namespace starql::pg
