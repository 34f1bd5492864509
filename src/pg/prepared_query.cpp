#include "pg/prepared_query.hpp"

#include "algebra/advice.hpp"
#include "algebra/compile.hpp"
#include "algebra/planner.hpp"
#include "pg/catalog.hpp"
#include "pg/convert.hpp"
#include "pg/scope.hpp"
#include "pg/settings.hpp"
#include "pg/spi.hpp"

namespace starql::pg {
namespace {

/// No query is a single word.
bool isName(std::string_view query) {
    return !query.empty() && query.find_first_of(" \t\r\n{([") == std::string_view::npos;
}

/// The text that a request has or names, and what to compile it against.
std::pair<std::string_view, algebra::LoweringContext> resolve(const algebra::Model& model,
                                                              const QueryRequest& request) {
    const std::string& query = request.query;
    algebra::LoweringContext context{
        .model = model, .parameters = request.parameters, .now = now(), .dialect = request.dialect};
    std::string_view text = query;
    if (const algebra::RegisteredQuery* registered = findQuery(model, query)) {
        text = registered->text;
        context.parameters.insert(registered->parameters.begin(), registered->parameters.end());
        context.now = registered->registeredAt;
        context.statement = registered->statement;
        context.dialect = registered->dialect;
    } else if (isName(query)) {
        throw Error(ErrorCode::UndefinedObject, "query \"{}\" does not exist", query)
            .hint("Pass the text of a query, or a name from starql.queries.");
    }
    return {text, std::move(context)};
}

std::string searchPathOf(const algebra::Script& script, const algebra::Model& model) {
    std::vector<std::string> mappings;
    for (const algebra::Read& read : script.reads) {
        mappings.insert(mappings.end(), read.mappings.begin(), read.mappings.end());
    }
    // A stream's extent reads all its mappings.
    for (const algebra::Query& query : script.queries) {
        for (const mapping::Mapping& mapping : model.mappings) {
            if (mapping.time && std::ranges::count(query.sources, mapping.time->stream,
                                                   &algebra::Source::name) > 0) {
                mappings.push_back(mapping.name);
            }
        }
    }
    const SettingsScope scope;
    const Spi spi;
    std::string path = "pg_catalog, ";
    for (const Row& row : spi.read(R"(
             SELECT DISTINCT d.search_path
             FROM starql.stored_mapping_documents d JOIN starql.stored_mappings m ON m.document = d.name
             WHERE m.name = ANY ($1::text[]) AND d.search_path <> '' ORDER BY 1)",
                                   {arrayField(mappings)})) {
        path += row.text(0) + ", ";
    }
    return path + "pg_temp";
}

}  // namespace

std::vector<std::string> PreparedQuery::columnNames() const {
    std::vector<std::string> names;
    for (const algebra::ResultColumn& column : script.queries.back().columns) {
        names.push_back(column.name);
    }
    return names;
}

PreparedQuery prepareQuery(const algebra::Model& model, const QueryRequest& request,
                           Warnings& warnings) {
    const auto [text, context] = resolve(model, request);
    const bool incremental = settings().enableIncremental;
    PreparedQuery prepared{.script = algebra::compile(text, context, warnings,
                                                      incremental ? algebra::Optimisation::On
                                                                  : algebra::Optimisation::Off),
                           .streams = model.streams};
    prepared.searchPath = searchPathOf(prepared.script, model);
    if (incremental) {
        prepared.plan = algebra::makePlan(prepared.script);
    }
    return prepared;
}

void adviseOn(const algebra::Model& model, const QueryRequest& request, Warnings& warnings) {
    const auto [text, context] = resolve(model, request);
    algebra::advise(text, context, warnings);
}

}  // namespace starql::pg
