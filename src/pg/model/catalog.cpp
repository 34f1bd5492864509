#include "pg/model/catalog.hpp"

#include <algorithm>

#include "base/characters.hpp"
#include "pg/parameters.hpp"
#include "pg/spi.hpp"
#include "syntax/dialect_names.hpp"
#include "syntax/lars_parser.hpp"
#include "syntax/sparql_parser.hpp"
#include "syntax/starql_parser.hpp"

namespace starql::pg {

std::vector<algebra::RegisteredQuery> loadQueries(const Spi& spi) {
    std::vector<algebra::RegisteredQuery> queries;
    for (const Row& row : spi.read(R"(
        SELECT name, query, statement, params, (extract(epoch FROM registered_at) * 1000000)::bigint,
               dialect, search_path
        FROM starql.stored_queries ORDER BY name)")) {
        queries.push_back({.name = row.text(0),
                           .text = row.text(1),
                           .statement = row.text(2),
                           .parameters = readParameters(row.text(3)),
                           .registeredAt = row.integer(4),
                           .dialect = dialectOf(row.text(5)),
                           .searchPath = row.text(6)});
    }
    return queries;
}

rdf::Prefixes loadPrefixes(const Spi& spi) {
    rdf::Prefixes prefixes = rdf::standardPrefixes();
    for (const Row& row : spi.read("SELECT prefix, iri FROM starql.stored_prefixes")) {
        prefixes[row.text(0)] = row.text(1);
    }
    return prefixes;
}

std::vector<mapping::Stream> loadStreams(const Spi& spi) {
    std::vector<mapping::Stream> streams;
    for (const Row& row : spi.read(R"(
        SELECT name, iri, relation_schema, relation_name, time_column, time_zone,
               (extract(epoch FROM time_unit) * 1000000)::bigint,
               (extract(epoch FROM lateness) * 1000000)::bigint,
               (extract(epoch FROM idle_timeout) * 1000000)::bigint, track_changes, order_column,
               holds_rdf
        FROM starql.stored_streams ORDER BY name)")) {
        streams.push_back({.name = row.text(0),
                           .iri = row.text(1),
                           .relation = {.schema = row.text(2), .name = row.text(3)},
                           .timeColumn = row.text(4),
                           .timeZone = row.text(5),
                           .timeUnit = row.integer(6),
                           .orderColumn = row.text(10),
                           .holdsRdf = row.boolean(11),
                           .lateness = row.integer(7),
                           .idleTimeout = row.integer(8),
                           .trackChanges = row.boolean(9)});
    }
    return streams;
}

bool isQueryText(std::string_view text) {
    try {
        switch (syntax::dialectOf(text, syntax::Dialect::Auto)) {
        case syntax::Dialect::Starql: syntax::parseStarql(text); break;
        case syntax::Dialect::Lars: syntax::parseLars(text); break;
        default: syntax::parseSparql(text);
        }
        return true;
    } catch (const Error&) {
        return false;
    }
}

const algebra::RegisteredQuery* findQuery(const algebra::Model& model, std::string_view name) {
    const auto found =
        std::ranges::find(model.queries, foldCase(name), &algebra::RegisteredQuery::name);
    return found != model.queries.end() && !isQueryText(name) ? &*found : nullptr;
}

syntax::Dialect dialectOf(std::string_view name) {
    if (const std::optional<syntax::Dialect> dialect = syntax::dialectNamed(name)) {
        return *dialect;
    }
    throw Error(ErrorCode::InvalidValue, "unknown dialect \"{}\"", name)
        .hint(R"(Use "auto", "starql", "sparql", "rspql", "csparql", "cqels" or "lars".)");
}

}  // namespace starql::pg
