// What the conjunctions around a pattern ask of its solutions. The others need not be read.
#pragma once

#include <optional>
#include <vector>

#include "algebra/node.hpp"
#include "algebra/unfolding/pushdown.hpp"

namespace starql::algebra::unfolding {

/// A triple with one variable.
struct Restriction {
    rdf::TriplePattern triple;
    std::optional<Graph> graph;

    bool operator==(const Restriction&) const = default;
};

struct Demands {
    Filters filters;  ///< They stay where they are while patterns are replaced.
    std::vector<Restriction> restrictions;
    bool firstFew = false;  ///< A slice above takes a few solutions, in no stated order.

    /// Adds what all solutions of `node` meet.
    void add(const Node& node);
    /// Leaves what may be asked of the inputs of `node`.
    void enter(const Node& node);
};

}  // namespace starql::algebra::unfolding
