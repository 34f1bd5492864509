// The violations of negative axioms that the TBox alone decides: those among unnamed individuals.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <vector>

#include "ontology/axiom.hpp"
#include "ontology/tbox.hpp"

namespace starql::ontology {

/// The negative axioms of `ontologies`, and those that hold of `owl:Nothing` and the bottom
/// properties. Their ranges are resolved, and none is a `NeedsValue`.
std::vector<NegativeAxiom> negativeAxiomsOf(std::span<const Ontology* const> ontologies,
                                            const TBox& tbox);

/// Indexes into a list of negative axioms.
using AxiomSet = std::set<std::size_t>;

struct Clashes {
    /// For each promise of the TBox: what is violated wherever it is kept, at any depth.
    std::vector<AxiomSet> ofPromise;
    /// What any individual violates. There always is one, so no facts are consistent with these.
    AxiomSet unavoidable;
};

/// `axioms` are the result of `negativeAxiomsOf`.
Clashes findClashes(const TBox& tbox, std::span<const NegativeAxiom> axioms);

}  // namespace starql::ontology
