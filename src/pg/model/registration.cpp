// starql_register and starql_unregister.
#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/characters.hpp"
#include "pg/live/run_record.hpp"
#include "pg/model/catalog.hpp"
#include "pg/model/model_arguments.hpp"
#include "pg/model/model_cache.hpp"
#include "pg/model/model_change.hpp"
#include "pg/model/result_table.hpp"
#include "pg/parameters.hpp"
#include "pg/roles.hpp"
#include "pg/search_path.hpp"
#include "syntax/sparql_parser.hpp"
#include "syntax/starql_parser.hpp"

#include "pg/postgres.hpp"

namespace starql::pg {
namespace {

/// What decides a query's answers, apart from the model.
struct Definition {
    std::string text;
    std::string statement;  ///< As in `RegisteredQuery`.
    std::string params;     ///< JSON, as the server writes it.
    std::string dialect;    ///< As the caller named it.
    std::string searchPath;

    /// No text is a query in two dialects.
    bool operator==(const Definition& other) const {
        return text == other.text && statement == other.statement && params == other.params;
    }
};

struct StoredQuery {
    Definition definition;
    std::string owner;
    std::string schema;
};

struct Request {
    bool replace = false;
    Field schema;  ///< The caller's current one.
};

std::optional<StoredQuery> findStored(const Spi& spi, const std::string& name) {
    const auto rows = spi.read(R"(
        SELECT query, statement, params, owner, result_schema, dialect, search_path
        FROM starql.stored_queries WHERE name = $1)",
                               {name});
    if (rows.empty()) {
        return std::nullopt;
    }
    const Row& row = rows.front();
    return StoredQuery{
        .definition = {row.text(0), row.text(1), row.text(2), row.text(5), row.text(6)},
        .owner = row.text(3),
        .schema = row.text(4)};
}

void checkNewName(const algebra::Model& model, const std::string& name) {
    if (name.empty()) {
        throw Error(ErrorCode::InvalidValue, "the query has no name")
            .hint(
                "Pass the argument \"name\". A query can also begin with CREATE STREAM or "
                "REGISTER.");
    }
    if (toServer(name).size() > maxQueryNameBytes) {
        throw Error(ErrorCode::InvalidValue, "query name \"{}\" is longer than {} bytes", name,
                    maxQueryNameBytes);
    }
    if (isQueryText(name)) {
        throw Error(ErrorCode::InvalidValue, "query name \"{}\" is itself a query", name);
    }
    const auto hasName = [&](const mapping::Stream& stream) {
        return foldCase(stream.name) == name;
    };
    if (std::ranges::any_of(model.streams, hasName)) {
        throw Error(ErrorCode::DuplicateObject, "\"{}\" is the name of a declared stream", name)
            .hint("Register the query under another name.");
    }
}

using NamedDefinitions = std::vector<std::pair<std::string, Definition>>;

/// Those that the text gives its streams; an empty one where it gives none.
std::vector<std::string> namesIn(const std::string& text, syntax::Dialect given) {
    switch (syntax::dialectOf(text, given)) {
    case syntax::Dialect::Starql: return syntax::streamNames(text);
    case syntax::Dialect::Lars: return {""};
    default: return {syntax::registeredName(syntax::parseSparql(text, given))};
    }
}

/// One for each stream of a script; `name` replaces that of the last.
NamedDefinitions definitionsOf(const Definition& script, const Field& name) {
    NamedDefinitions definitions;
    for (const std::string& stream : namesIn(script.text, dialectOf(script.dialect))) {
        definitions.emplace_back(foldCase(stream), script).second.statement = stream;
    }
    auto& [lastName, last] = definitions.at(definitions.size() - 1);
    last.statement.clear();
    lastName = name ? foldCase(*name) : lastName;
    if (std::ranges::count(definitions, lastName, &NamedDefinitions::value_type::first) > 1) {
        throw Error(ErrorCode::DuplicateObject, "the script has two streams named \"{}\"",
                    lastName);
    }
    return definitions;
}

/// A registered query under another name, with `params` over its own.
NamedDefinitions copyOf(const Spi& spi, Definition original, const std::string& name,
                        const std::string& params) {
    original.params =
        spi.read("SELECT $1::jsonb || $2::jsonb", {original.params, params})[0].text(0);
    return {{foldCase(name), std::move(original)}};
}

/// Puts the query into `model` first, so that one which reads its former self is seen as a cycle.
const algebra::RegisteredQuery& enter(algebra::Model& model, const std::string& name,
                                      const Definition& definition) {
    std::erase_if(model.queries, [&](const auto& query) { return query.name == name; });
    model.queries.push_back({.name = name,
                             .text = definition.text,
                             .statement = definition.statement,
                             .parameters = readParameters(definition.params),
                             .registeredAt = now(),
                             .dialect = dialectOf(definition.dialect),
                             .searchPath = definition.searchPath});
    return model.queries.back();
}

void store(ModelChange& change, const std::string& name, const StoredQuery& query,
           const std::string& columns) {
    change.write(
        R"(
        INSERT INTO starql.stored_queries AS former
            (name, query, statement, params, dialect, owner, result_schema, result_columns,
             search_path, registered_at)
        VALUES ($1, $2, $3, $4::jsonb, $5, $6, $7, $8, $9, now())
        ON CONFLICT (name) DO UPDATE
        SET (query, statement, params, dialect, owner, result_columns, search_path) =
                ($2, $3, $4::jsonb, $5, $6, $8, $9),
            registered_at = CASE former.query WHEN $2 THEN former.registered_at ELSE now() END)",
        {name, query.definition.text, nonEmptyField(query.definition.statement),
         query.definition.params, query.definition.dialect, query.owner, query.schema, columns,
         query.definition.searchPath});
    createRun(name);
    change.release(name);
}

/// Returns the query's warnings.
Warnings registerOne(ModelChange& change, algebra::Model& model, const std::string& name,
                     const Definition& definition, const Request& request) {
    const std::optional<StoredQuery> former = findStored(change.spi(), name);
    if (!former) {
        checkNewName(model, name);
    } else if (former->definition != definition && !request.replace) {
        throw Error(ErrorCode::DuplicateObject, "query \"{}\" is already registered", name)
            .hint("Pass replace => true to change it.");
    }
    const std::string schema =
        former ? former->schema : schemaToCreateIn(request.schema, "register a query");
    const ResultTable table(change.spi(), {.schema = schema, .name = name}, former.has_value());
    if (former && !request.replace && table.isComplete()) {
        return {};
    }
    if (former) {
        checkOwner(name, former->owner);
    }
    Warnings warnings;
    const auto columns = resultColumns(model, enter(model, name, definition), warnings);
    table.provide(columns);
    store(change, name,
          {.definition = definition,
           .owner = former && table.isComplete() ? former->owner : currentRole(),
           .schema = schema},
          toString(columns));
    return warnings;
}

/// Returns the name of the last query.
std::string registerAll(const Arguments& arguments) {
    const std::string query = arguments.text(0);
    const Field name = arguments.optionalText(1);
    const std::string params = arguments.json(3);
    const std::string dialect = arguments.text(4);
    const Request request{.replace = arguments.boolean(2), .schema = currentSchema()};
    const Definition script{query, "", params, dialect, currentSearchPath()};
    dialectOf(dialect);
    readParameters(params);

    ModelChange change;
    const auto original = findStored(change.spi(), foldCase(query));
    const NamedDefinitions definitions =
        original ? copyOf(change.spi(), original->definition, name.value_or(query), params)
                 : definitionsOf(script, name);
    algebra::Model model = *currentModel();
    Warnings warnings;
    for (const auto& [queryName, definition] : definitions) {
        for (Diagnostic& warning : registerOne(change, model, queryName, definition, request)) {
            if (std::ranges::find(warnings, warning.message, &Diagnostic::message) ==
                warnings.end()) {
                warnings.push_back(std::move(warning));
            }
        }
    }
    change.finish();
    warn(warnings);
    return definitions.back().first;
}

}  // namespace

STARQL_FUNCTION(starql_register) {
    return textDatum(registerAll(arguments));
}

STARQL_FUNCTION(starql_unregister) {
    const std::string name = foldCase(arguments.text(0));
    const bool ifExists = arguments.boolean(1);
    const bool dropResults = arguments.boolean(2);
    ModelChange change;
    const std::optional<StoredQuery> stored = findStored(change.spi(), name);
    if (!stored) {
        reportMissing("registered query", name, ifExists);
        PG_RETURN_VOID();
    }
    checkOwner(name, stored->owner);
    dropRun(name);
    change.write("DELETE FROM starql.stored_queries WHERE name = $1", {name});
    change.release(name);
    change.finish();
    const ResultTable table(change.spi(), {.schema = stored->schema, .name = name}, true);
    table.dropFunction();
    if (dropResults) {
        table.dropTable();
    }
    PG_RETURN_VOID();
}

}  // namespace starql::pg
