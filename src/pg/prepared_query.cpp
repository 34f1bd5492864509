#include "pg/prepared_query.hpp"

#include "algebra/advice.hpp"
#include "algebra/compile.hpp"
#include "algebra/planner.hpp"
#include "pg/catalog.hpp"
#include "pg/convert.hpp"
#include "pg/settings.hpp"

namespace starql::pg {
namespace {

/// No query is a single word.
bool isName(std::string_view query) {
    return !query.empty() && query.find_first_of(" \t\r\n{([") == std::string_view::npos;
}

/// The text that `query` is or names, and what to compile it against.
std::pair<std::string_view, algebra::LoweringContext> resolve(const algebra::Model& model,
                                                              const std::string& query,
                                                              algebra::Parameters parameters) {
    algebra::LoweringContext context{
        .model = model, .parameters = std::move(parameters), .now = now()};
    std::string_view text = query;
    if (const algebra::RegisteredQuery* registered = findQuery(model, query)) {
        text = registered->text;
        context.parameters.insert(registered->parameters.begin(), registered->parameters.end());
        context.now = registered->registeredAt;
        context.statement = registered->statement;
    } else if (isName(query)) {
        throw Error(ErrorCode::UndefinedObject, "query \"{}\" does not exist", query)
            .hint("Pass the text of a query, or a name from starql.queries.");
    }
    return {text, std::move(context)};
}

}  // namespace

std::vector<std::string> PreparedQuery::columnNames() const {
    std::vector<std::string> names;
    for (const algebra::ResultColumn& column : script.queries.back().columns) {
        names.push_back(column.name);
    }
    return names;
}

PreparedQuery prepareQuery(const algebra::Model& model, const std::string& query,
                           algebra::Parameters parameters, Warnings& warnings) {
    const auto [text, context] = resolve(model, query, std::move(parameters));
    const bool incremental = settings().enableIncremental;
    PreparedQuery prepared{.script = algebra::compile(text, context, warnings,
                                                      incremental ? algebra::Optimisation::On
                                                                  : algebra::Optimisation::Off),
                           .streams = model.streams};
    if (incremental) {
        prepared.plan = algebra::makePlan(prepared.script);
    }
    return prepared;
}

void adviseOn(const algebra::Model& model, const std::string& query, algebra::Parameters parameters,
              Warnings& warnings) {
    const auto [text, context] = resolve(model, query, std::move(parameters));
    algebra::advise(text, context, warnings);
}

}  // namespace starql::pg
