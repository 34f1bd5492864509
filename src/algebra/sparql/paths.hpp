// Property paths (SPARQL 1.1, section 18.4).
#pragma once

#include "algebra/sparql/triples.hpp"

namespace starql::algebra::lowering::sparql {

struct Known {
    VariableSet bound;  ///< Probably, by the context of the path. It only chooses the direction.
    VariableSet nodes;  ///< Certainly, and to subjects or objects of the graph.

    /// Whether a search can start there.
    [[nodiscard]] bool has(const rdf::Argument& end) const;
    void addNode(const rdf::Argument& end);
};

/// Those among the two ends of a path.
std::vector<Variable> variablesAt(const rdf::Argument& from, const rdf::Argument& to);

/// Binds the variables at its ends, once for each way that SPARQL counts.
Node lowerPath(const Path& path, const Known& known, const Environment& environment);

}  // namespace starql::algebra::lowering::sparql
