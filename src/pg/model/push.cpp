// starql_push. It is one INSERT under the caller's rights and settings, and never loads the model.
// So its SQL qualifies every name.
#include <array>
#include <string>
#include <utility>

#include "base/characters.hpp"
#include "base/interrupt.hpp"
#include "mapping/inference.hpp"
#include "pg/arguments.hpp"
#include "pg/model/catalog.hpp"
#include "pg/spi.hpp"
#include "rdf/document.hpp"
#include "rdf/iri.hpp"
#include "rdf/spelling.hpp"
#include "sql/print.hpp"

#include "pg/postgres.hpp"

namespace starql::pg {
namespace {

enum Argument : std::uint8_t { StreamName, Document, Time, Format };

/// Finds the stream as a query does: by its IRI, else by its name in any case.
sql::RelationName tableOf(const Spi& spi, const std::string& stream) {
    const auto rows = spi.repeat(R"(
        SELECT relation_schema, relation_name, holds_rdf FROM starql.stored_streams
        WHERE iri OPERATOR(pg_catalog.=) $1 OR pg_catalog.lower(name) OPERATOR(pg_catalog.=) $2
        ORDER BY (iri OPERATOR(pg_catalog.=) $1) IS NOT TRUE)",
                                 {stream, foldCase(stream)});
    if (rows.empty()) {
        throw Error(ErrorCode::UndefinedObject, "stream \"{}\" does not exist", stream)
            .hint("Create it with starql_create_rdf_stream.");
    }
    if (!rows[0].boolean(2)) {
        throw Error(ErrorCode::InvalidValue, "stream \"{}\" is not an RDF stream", stream)
            .hint("Insert rows into its relation; its mappings turn them into triples.");
    }
    return {rows[0].text(0), rows[0].text(1)};
}

/// No counter would keep documents apart across streams, dumps and clusters.
std::string freshScope() {
    std::array<std::uint64_t, 2> bits{};
    if (!pg_strong_random(bits.data(), sizeof bits)) {
        throw Error(ErrorCode::Internal, "could not generate labels for blank nodes");
    }
    return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

void requireAbsolute(const rdf::Term& term, std::size_t offset) {
    if (const std::string* iri = rdf::relativeIriOf(term)) {
        throw Error(ErrorCode::Syntax, "relative IRI <{}> has no base", *iri)
            .at({offset, offset})
            .hint("Write the whole IRI, or declare a base in the document.");
    }
}

/// The subjects, the predicates and the objects, one a line. No spelling has a line break.
std::array<std::string, 3> columnsOf(const rdf::Graph& graph) {
    std::array<std::string, 3> columns;
    for (std::size_t row = 0; row < graph.triples.size(); ++row) {
        checkInterrupt();
        for (std::size_t place = 0; place < columns.size(); ++place) {
            const rdf::Term& term = *mapping::placesOf(graph.triples[row]).at(place);
            requireAbsolute(term, graph.offsets[row]);
            rdf::appendSpelling(columns.at(place).append(row == 0 ? "" : "\n"), term);
        }
    }
    return columns;
}

// In the select list the three functions advance together, and store nothing. The subquery keeps
// the time from being parsed for each row.
void insert(const Spi& spi, const sql::RelationName& table, Instant time,
            std::array<std::string, 3> columns) {
    const std::string statement = fmt::format(R"(
        INSERT INTO {} ("time", subject, predicate, object)
        SELECT (SELECT $1::pg_catalog.timestamptz),
               pg_catalog.unnest(pg_catalog.string_to_array($2, E'\n')),
               pg_catalog.unnest(pg_catalog.string_to_array($3, E'\n')),
               pg_catalog.unnest(pg_catalog.string_to_array($4, E'\n')))",
                                              sql::quoteRelation(table));
    std::ignore = spi.repeat(statement, {timestampField(time), std::move(columns[0]),
                                         std::move(columns[1]), std::move(columns[2])});
}

}  // namespace

STARQL_FUNCTION(starql_push) {
    const std::string stream = arguments.text(StreamName);
    const std::string text = arguments.document(Document);
    const Instant time = arguments.finiteInstant(Time);
    const std::string format = arguments.text(Format);

    const Spi spi;
    const sql::RelationName table = tableOf(spi, stream);
    const rdf::Graph graph = rdf::readGraph(text, rdf::formatOf(format, text), "", freshScope());
    insert(spi, table, time, locatingErrors(text, [&] { return columnsOf(graph); }));
    PG_RETURN_INT64(std::ssize(graph.triples));
}

}  // namespace starql::pg
