// One ontology document, reduced to OWL 2 QL.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ontology/axiom.hpp"
#include "rdf/term.hpp"

namespace starql::ontology {

enum class PropertyKind : std::uint8_t { Unknown, Object, Data };

struct Property {
    PropertyKind kind = PropertyKind::Unknown;
    std::string datatype;  ///< The range of a data property, if one is stated.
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
};

/// Reads UTF-8 `text`; the other arguments are those of `rdf::formatOf` and `rdf::readTriples`.
Ontology readOntology(std::string_view text, std::string_view formatName, std::string_view base,
                      std::string_view scope);

}  // namespace starql::ontology
