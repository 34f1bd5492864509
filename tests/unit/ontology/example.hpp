// Short spellings of ontologies and their contents.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include <re2/re2.h>

#include "ontology/ontology.hpp"
#include "ontology/tbox.hpp"

namespace starql::ontology {

/// The name `:a` stands for the IRI `x:a`.
inline Ontology exampleOntology(std::string_view turtle) {
    const std::string prefixes = R"(
        @prefix : <x:> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
    )";
    return readOntology(prefixes + std::string(turtle), "auto", "", "doc");
}

inline TBox tboxOf(const Ontology& ontology) {
    return TBox(std::array{&ontology});
}

inline std::string withoutNamespaces(std::string text) {
    static const RE2 namespaces("x:|http://[^#]*#|[<>]");
    RE2::GlobalReplace(&text, namespaces, "");
    return text;
}

}  // namespace starql::ontology
