// Resolves `owl:imports` among the loaded ontologies. Nothing is ever fetched.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "ontology/ontology.hpp"

namespace starql::ontology {

/// By the name that each was loaded under.
using Ontologies = std::map<std::string, Ontology>;

class Imports {
public:
    /// Refers to `ontologies`.
    explicit Imports(const Ontologies& ontologies);

    /// The names of the ontologies that `iri` stands for, and of all that they import, directly or
    /// not. It stands for the one loaded under that name, else for those with that version IRI,
    /// else for those with that ontology IRI.
    [[nodiscard]] std::set<std::string> closureOf(const std::string& iri) const;

    /// The imports of `ontology` that stand for nothing, each once.
    [[nodiscard]] std::set<std::string> missingFrom(const Ontology& ontology) const;

    /// The declarations in the closure of the ontology `name`, but for its own.
    [[nodiscard]] std::vector<rdf::Triple> declarationsFor(const std::string& name) const;

private:
    const Ontologies* ontologies_;
    std::map<std::string, std::vector<std::string>> namesByIri_;
};

}  // namespace starql::ontology
