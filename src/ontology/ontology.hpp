// One ontology document, reduced to OWL 2 QL.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ontology/axiom.hpp"
#include "rdf/term.hpp"

namespace starql::ontology {

enum class PropertyKind : std::uint8_t { Unknown, Object, Data };

struct Property {
    PropertyKind kind = PropertyKind::Unknown;
};

using Classes = std::set<std::string, std::less<>>;
using Properties = std::map<std::string, Property, std::less<>>;

struct IgnoredAxiom {
    std::string axiom;  ///< In OWL's functional syntax.
    std::string reason;
};

struct Ontology {
    std::string iri;  ///< Empty if the document gives none, like `versionIri`.
    std::string versionIri;
    std::vector<Axiom> axioms;
    std::vector<NegativeAxiom> negativeAxioms;
    /// The document's axioms that are used, wholly or in part. Declarations, annotations and
    /// `assertions` do not count.
    std::size_t axiomsInUse = 0;
    std::vector<IgnoredAxiom> ignored;  ///< Those left out, wholly or in part.
    std::vector<std::string> imports;   ///< Never fetched.

    Classes classes;  ///< Declared or used, without `owl:Thing` and `owl:Nothing`.
    Properties properties;
    std::vector<rdf::Triple> assertions;
    /// What the document itself says its names are, as `rdf:type` triples. An RDF document that
    /// imports it cannot be read without them.
    std::vector<rdf::Triple> declarations;
};

/// Reads UTF-8 `text` in a syntax of RDF, or in `owlxml` or `functional`. `imported` are the
/// declarations of what it imports; the other arguments are those of `rdf::readTriples`.
Ontology readOntology(std::string_view text, std::string_view formatName, std::string_view base,
                      std::string_view scope, std::span<const rdf::Triple> imported = {});

}  // namespace starql::ontology
