// Ontologies and graphs: stored as their text, and parsed once per session and content.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "ontology/imports.hpp"
#include "pg/model_change.hpp"
#include "pg/spi.hpp"
#include "rdf/term.hpp"

namespace starql::pg {

struct Document {
    std::string name;
    std::string text;
    std::string format;
    Field base;
};

/// Sorted, each triple once.
std::vector<rdf::Triple> parseGraph(const Document& document);

/// Each replaces the document of the same name. An ontology can only be read together with its
/// imports, so its faults are thrown once it is stored; the result is as `loadOntologies` has it.
const ontology::Ontologies& storeOntology(ModelChange& change, const Document& document);
void storeGraph(ModelChange& change, const Document& document, std::size_t triples);

/// They need a `SettingsScope`, and their results last until their next call.
const ontology::Ontologies& loadOntologies(const Spi& spi);
const std::map<std::string, std::vector<rdf::Triple>>& loadGraphs(const Spi& spi);

}  // namespace starql::pg
