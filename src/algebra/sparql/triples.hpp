// Reads the triples of a pattern or a template, with their abbreviations.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "algebra/sparql/lowering.hpp"

namespace starql::algebra::lowering::sparql {

struct Path {
    rdf::Argument from;
    const Tree* tree = nullptr;
    rdf::Argument to;
};

struct Triples {
    std::vector<rdf::TriplePattern> plain;
    std::vector<Path> paths;  ///< Those that are not just inverses and sequences of properties.
    VariableSet blankNodes;   ///< With the inner nodes of sequences.
    std::vector<const Tree*> labels;  ///< One `BlankLabel` for each blank node that has one.
};

/// Whether a path is a single property.
bool isProperty(const Tree& path);

/// Of `Subject`s. `variable` gives what a `Variable` stands for.
Triples readTriples(std::span<const Tree* const> subjects, Lowering& lowering,
                    const std::function<rdf::Argument(const Tree&)>& variable);

}  // namespace starql::algebra::lowering::sparql
