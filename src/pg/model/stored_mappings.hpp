// Mappings in the extension's tables: target and source as text, with all that gives them meaning.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "pg/describe.hpp"
#include "pg/model/model_change.hpp"
#include "pg/spi.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::pg {

/// What the mappings of one document share. `starql_add_mapping` makes a document of one mapping.
struct MappingDocument {
    std::string name;
    rdf::Prefixes prefixes;
    Field base;
    std::string searchPath;

    [[nodiscard]] MappingDefinition define(std::string mappingName, syntax::Target target,
                                           syntax::Passage source) const;
};

/// Returns whether there was such a document.
bool dropMappings(ModelChange& change, const std::string& document);

/// Replaces the document of the same name.
void storeMappings(ModelChange& change, const MappingDocument& document,
                   std::span<const MappingDefinition> definitions);

/// In the order of the documents' names, and within one as written. Needs a `SettingsScope`.
std::vector<MappingDefinition> loadMappings(const Spi& spi);

/// By document: a digest of its name and all that `loadMappings` reads of it.
std::map<std::string, std::string> loadMappingDigests(const Spi& spi);

}  // namespace starql::pg
