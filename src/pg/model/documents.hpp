// Ontologies and graphs: stored as their text, and parsed by each session.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "ontology/imports.hpp"
#include "pg/model/model_change.hpp"
#include "pg/spi.hpp"
#include "rdf/triple_store.hpp"

namespace starql::pg {

struct Document {
    std::string name;
    std::string text;
    std::string format;
    Field base;
};

rdf::TripleStore parseGraph(const Document& document);

/// Each replaces the document of the same name. An ontology can only be read together with its
/// imports, so its faults are thrown once it is stored; the result is as `loadOntologies` has it.
const ontology::Ontologies& storeOntology(ModelChange& change, const Document& document);
void storeGraph(ModelChange& change, const Document& document, std::size_t triples);

/// By name: what identifies a document's text, format and base.
using DocumentDigests = std::map<std::string, std::string>;

// These need a `SettingsScope`.

/// Parses each content once in a session. The result lasts until the next call.
const ontology::Ontologies& loadOntologies(const Spi& spi);

/// Graphs can be large, so nothing but the model keeps them.
DocumentDigests loadGraphDigests(const Spi& spi);
rdf::TripleStore loadGraph(const Spi& spi, const std::string& name);

}  // namespace starql::pg
