// Rewrites a basic graph pattern so that it needs no unnamed individuals.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "ontology/tbox.hpp"
#include "rdf/pattern.hpp"

namespace starql::ontology {

/// Its triples are to be matched among named individuals, under the class and property
/// hierarchies, domains, ranges and inverses of the TBox.
struct ConjunctiveQuery {
    std::vector<rdf::TriplePattern> triples;
    /// Named variables of the pattern that are absent from `triples`, and what each of them equals.
    std::vector<std::pair<rdf::Variable, rdf::Argument>> equalities;
};

using Alternatives = std::vector<ConjunctiveQuery>;

constexpr std::size_t maxAlternatives = 1000;

/// The conjunction that is equivalent to `pattern`: one element for each part that shares no
/// variable with the others. Triples that the others imply under the TBox are left out. Only the
/// variables in `unnamed` may match unnamed individuals; new ones are added to `variables`.
/// Both kinds are existential: the answers are the same as sets of values of the other variables.
/// Throws 54000 for a part with more than `maxAlternatives`, or one too costly to analyse.
std::vector<Alternatives> rewrite(const TBox& tbox, std::span<const rdf::TriplePattern> pattern,
                                  std::span<const rdf::Variable> unnamed,
                                  rdf::VariableNames& variables);

}  // namespace starql::ontology
