// Unfolds a conjunction of triples into a join of unions.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "algebra/unfolding/branch.hpp"
#include "algebra/unfolding/knowledge.hpp"
#include "algebra/unfolding/minimise.hpp"

namespace starql::algebra::unfolding {

/// The union of the branches of some of the triples.
struct Factor {
    std::vector<Branch> branches;
    VariableSet variables;  ///< Those that other factors or the caller need; each branch binds all.
};

/// The matches of a triple with one variable, if it picks them from static tables by a constant.
std::optional<Factor> anchorOf(const rdf::TriplePattern& triple, const Knowledge& knowledge);

/// Factors whose join matches `triples`. Connected triples are multiplied out into one factor,
/// where keys and templates can simplify them, unless that would make too many or too large
/// branches. They may lack the matches that do not agree with the `anchors`.
std::vector<Factor> factorsOf(std::span<const rdf::TriplePattern> triples, const Purpose& purpose,
                              const Knowledge& knowledge, std::span<const Factor> anchors);

}  // namespace starql::algebra::unfolding
