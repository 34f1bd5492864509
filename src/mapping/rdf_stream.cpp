#include "mapping/rdf_stream.hpp"

#include <array>
#include <utility>

#include "mapping/inference.hpp"
#include "sql/constant.hpp"
#include "sql/print.hpp"

namespace starql::mapping {
namespace {

/// The outputs are the places of the triple, and then the time.
constexpr std::array placeTypes{sql::ColumnType::IndividualTerm, sql::ColumnType::IriTerm,
                                sql::ColumnType::Term};
constexpr std::size_t timeOutput = placeTypes.size();

/// Its owner may have altered the table.
std::optional<Diagnostic> faultOf(const sql::Select& source, const std::string& stream) {
    for (std::size_t place = 0; place < placeTypes.size(); ++place) {
        const sql::Column& column = source.outputs.at(place).column;
        if (column.type != sql::ColumnType::Text || !takesConstants(column)) {
            return Error(
                       ErrorCode::DatatypeMismatch,
                       R"(column "{}" of RDF stream "{}" is not text of a deterministic collation)",
                       column.name, stream)
                .diagnostic();
        }
    }
    return std::nullopt;
}

sql::Select standIn() {
    const sql::Table table{.columns = std::vector<sql::Column>(timeOutput + 1)};
    sql::Select source{.tables = {std::make_shared<const sql::Table>(table)}};
    for (std::size_t column = 0; column <= timeOutput; ++column) {
        source.outputs.push_back({.value = sql::plainColumn({0, column})});
    }
    return source;
}

}  // namespace

std::string rdfStreamSource(const Stream& stream) {
    return fmt::format("SELECT subject, predicate, object, {} FROM {}",
                       sql::quoteIdentifier(stream.timeColumn),
                       sql::quoteRelation(stream.relation));
}

// Only the outputs spell terms. The table's columns stay text, as other mappings may read them.
Mapping rdfStreamMapping(const std::string& stream, sql::Select source,
                         std::optional<Diagnostic> failure) {
    if (!failure) {
        failure = faultOf(source, stream);
    }
    Mapping mapping{
        .name = stream,
        .triples = {{ownTerm(subjectPlace), ownTerm(predicatePlace), ownTerm(objectPlace)}},
        .source = failure ? standIn() : std::move(source),
        .time = Timestamping{stream, timeOutput},
        .failure = std::move(failure),
        .ofRdfStream = true};
    for (std::size_t place = 0; place < placeTypes.size(); ++place) {
        mapping.source.outputs[place].column.type = placeTypes.at(place);
    }
    return mapping;
}

}  // namespace starql::mapping
