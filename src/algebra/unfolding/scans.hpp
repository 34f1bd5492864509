// Turns a branch into scans and their join.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "algebra/script.hpp"
#include "algebra/unfolding/branch.hpp"
#include "algebra/unfolding/pushdown.hpp"
#include "algebra/unfolding/selection.hpp"

namespace starql::algebra::unfolding {

/// What a node is to bind.
struct Interface {
    /// For each variable of the triples that is used outside: the variables that get its value.
    std::map<Variable, std::vector<Variable>> names;
    std::optional<Variable> state;
};

/// A node that binds the names of an interface and no other variable, except perhaps its state.
struct Fragment {
    Node node;
    bool bindsState = false;
};

/// What the scans of one query have in common.
struct ScanContext {
    std::span<const mapping::Stream> streams;
    rdf::VariableNames* variables = nullptr;
    std::span<const Source> sources;
    std::vector<Selection> selections;  ///< `Scan::read` indexes these until reads are shared.
    Filters filters;                    ///< On the pattern at hand.
    bool stopsEarly = false;  ///< Its rows may not all be read, so none should wait for the rest.
};

/// The branch must bind every variable of the interface, whose state it binds if it has a time.
Fragment scansOf(Branch branch, const Interface& interface, ScanContext& context);

/// The join of `inputs`, with the variables beyond the interface hidden if `hides`.
Fragment joinOf(std::vector<Fragment> inputs, const Interface& interface, bool hides);

}  // namespace starql::algebra::unfolding
