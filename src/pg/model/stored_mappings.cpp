#include "pg/model/stored_mappings.hpp"

#include <map>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/interrupt.hpp"

namespace starql::pg {
namespace {

std::map<std::string, MappingDocument> loadDocuments(const Spi& spi) {
    std::map<std::string, MappingDocument> documents;
    for (const Row& row : spi.read(
             "SELECT name, prefixes, base, search_path FROM starql.stored_mapping_documents")) {
        documents[row.text(0)] = {
            .name = row.text(0),
            .prefixes = nlohmann::json::parse(row.text(1)).get<rdf::Prefixes>(),
            .base = row.field(2),
            .searchPath = row.text(3)};
    }
    return documents;
}

}  // namespace

MappingDefinition MappingDocument::define(std::string mappingName, syntax::Target target,
                                          syntax::Passage source) const {
    return {.name = std::move(mappingName),
            .document = name,
            .target = std::move(target),
            .source = std::move(source),
            .base = base.value_or(""),
            .searchPath = searchPath};
}

bool dropMappings(ModelChange& change, const std::string& document) {
    change.write("DELETE FROM starql.stored_mappings WHERE document = $1", {document});
    return !change
                .write("DELETE FROM starql.stored_mapping_documents WHERE name = $1 RETURNING 1",
                       {document})
                .empty();
}

void storeMappings(ModelChange& change, const MappingDocument& document,
                   std::span<const MappingDefinition> definitions) {
    dropMappings(change, document.name);
    change.write(R"(
        INSERT INTO starql.stored_mapping_documents (name, prefixes, base, search_path)
        VALUES ($1, $2::jsonb, $3, $4))",
                 {document.name, nlohmann::json(document.prefixes).dump(), document.base,
                  document.searchPath});
    int position = 0;
    for (const MappingDefinition& definition : definitions) {
        change.write(
            R"(
            INSERT INTO starql.stored_mappings
                (document, position, name, target, source, time_column, unique_key, static, joint)
            VALUES ($1, $2::integer, $3, $4, $5, $6, nullif($7, '{}')::name[], $8::boolean,
                    $9::boolean))",
            {document.name, std::to_string(++position), definition.name,
             definition.target.passage.text(), definition.source.text(), definition.timeColumn,
             arrayField(definition.uniqueKey), booleanField(definition.isStatic),
             booleanField(definition.isJoint)});
    }
}

std::vector<MappingDefinition> loadMappings(const Spi& spi) {
    const auto documents = loadDocuments(spi);
    std::vector<MappingDefinition> definitions;
    for (const Row& row : spi.read(R"(
        SELECT document, name, target, source, time_column, to_json(unique_key), static, joint
        FROM starql.stored_mappings ORDER BY document, position)")) {
        checkInterrupt();
        const MappingDocument& document = documents.at(row.text(0));
        MappingDefinition definition = document.define(
            row.text(1), syntax::parseTarget(syntax::Passage(row.text(2)), document.prefixes),
            syntax::Passage(row.text(3)));
        definition.timeColumn = row.field(4);
        if (const Field& key = row.field(5)) {
            nlohmann::json::parse(*key).get_to(definition.uniqueKey);
        }
        definition.isStatic = row.boolean(6);
        definition.isJoint = row.boolean(7);
        definitions.push_back(std::move(definition));
    }
    return definitions;
}

std::map<std::string, std::string> loadMappingDigests(const Spi& spi) {
    std::map<std::string, std::string> digests;
    for (const Row& row : spi.read(R"(
        SELECT name, sha256(convert_to(concat(d, ARRAY(
                   SELECT m FROM starql.stored_mappings m WHERE document = d.name ORDER BY position)),
                   getdatabaseencoding()))
        FROM starql.stored_mapping_documents d)")) {
        digests.emplace(row.text(0), row.text(1));
    }
    return digests;
}

}  // namespace starql::pg
