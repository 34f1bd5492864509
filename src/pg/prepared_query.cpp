#include "pg/prepared_query.hpp"

#include <functional>
#include <random>
#include <set>
#include <utility>

#include "algebra/advice.hpp"
#include "algebra/compile.hpp"
#include "algebra/planner.hpp"
#include "pg/convert.hpp"
#include "pg/model/catalog.hpp"
#include "pg/named_tables.hpp"
#include "pg/progress.hpp"
#include "pg/script_mappings.hpp"
#include "pg/settings.hpp"

namespace starql::pg {
namespace {

/// No query is a single word, except for a LARS program such as `a:-b.`
bool isName(std::string_view query) {
    return !query.empty() && query.find_first_of(" \t\r\n{([") == std::string_view::npos &&
           !query.ends_with('.') && query.find(":-") == std::string_view::npos;
}

NamedTables tablesFor(const algebra::Model& model, const QueryRequest& request) {
    const algebra::RegisteredQuery* registered = findQuery(model, request.query);
    return NamedTables(registered != nullptr ? std::optional(registered->searchPath)
                                             : std::nullopt);
}

/// The text that a request has or names, and what to compile it against.
std::pair<std::string_view, algebra::LoweringContext> resolve(const algebra::Model& model,
                                                              const QueryRequest& request,
                                                              NamedTables& tables) {
    const std::string& query = request.query;
    algebra::LoweringContext context{.model = model,
                                     .parameters = request.parameters,
                                     .now = now,
                                     .dialect = request.dialect,
                                     .findTable = std::bind_front(&NamedTables::find, &tables),
                                     .live = request.live};
    std::string_view text = query;
    if (const algebra::RegisteredQuery* registered = findQuery(model, query)) {
        text = registered->text;
        context.parameters.insert(registered->parameters.begin(), registered->parameters.end());
        context.now = [registered] { return registered->registeredAt; };
        context.statement = registered->statement;
        context.dialect = registered->dialect;
    } else if (isName(query)) {
        throw Error(ErrorCode::UndefinedObject, "query \"{}\" does not exist", query)
            .hint("Pass the text of a query, or a name from starql.queries.");
    }
    return {text, std::move(context)};
}

std::vector<Oid> relationsOf(const std::vector<const MappingOrigin*>& mappings) {
    std::set<Oid> relations;
    for (const MappingOrigin* origin : mappings) {
        relations.insert(origin->dependencies.relations.begin(),
                         origin->dependencies.relations.end());
    }
    return {relations.begin(), relations.end()};
}

}  // namespace

ResultShape PreparedQuery::shape(ResultShape::Form form) const {
    const algebra::Query& last = script.queries.back();
    ResultShape shape{
        .form = form, .timeless = last.timing.once, .ofAtoms = last.timing.timeline.has_value()};
    for (const algebra::ResultColumn& column : last.columns) {
        shape.names.push_back(column.name);
    }
    return shape;
}

std::vector<std::string> PreparedQuery::columnNames() const {
    return shape(ResultShape::Form::RowType).fields();
}

PreparedQuery prepareQuery(const SessionModel& model, const QueryRequest& request,
                           Warnings& warnings) {
    if (!settings().enableIncremental) {
        return compileQuery(model, request, warnings, algebra::Optimisation::Off);
    }
    PreparedQuery prepared = compileQuery(model, request, warnings, algebra::Optimisation::On);
    prepared.plan = algebra::makePlan(prepared.script);
    return prepared;
}

PreparedQuery compileQuery(const SessionModel& model, const QueryRequest& request,
                           Warnings& warnings, algebra::Optimisation optimisation) {
    NamedTables tables = tablesFor(model, request);
    auto [text, context] = resolve(model, request, tables);
    bool readsClock = false;
    context.clock = [&] {
        readsClock = true;
        return now();
    };
    context.random = [&] {
        readsClock = true;
        std::random_device device;
        return std::uniform_int_distribution<std::uint64_t>()(device);
    };
    const bool registered = findQuery(model, request.query) != nullptr;
    if (!registered) {
        context.now = context.clock;
    }
    PreparedQuery prepared{.title = request.query.substr(0, Progress::shownQueryBytes),
                           .script = algebra::compile(text, context, warnings, optimisation),
                           .streams = model.streams};
    const std::vector<const MappingOrigin*> mappings = mappingsOf(prepared.script, model);
    prepared.searchPath = searchPathOf(mappings, tables.pathInUse().value_or(""));
    prepared.relations = relationsOf(mappings);
    prepared.readsClock = readsClock;
    prepared.tables = tables.dependencies();
    prepared.callersPath = registered ? std::nullopt : tables.pathInUse();
    return prepared;
}

void adviseOn(const SessionModel& model, const QueryRequest& request, Warnings& warnings) {
    NamedTables tables = tablesFor(model, request);
    const auto [text, context] = resolve(model, request, tables);
    algebra::advise(text, context, warnings);
}

}  // namespace starql::pg
