// Plans one conjunction whose parts are planned already: filters sink to their relations, facts
// stay facts for as long as possible, sequences become chains, and the rest is joined.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "algebra/planning/step_graph.hpp"

namespace starql::algebra {

/// Whether anything above counts the rows.
enum class Multiplicity : bool { Ignored, Counted };

/// The rows of `right` that agree with a solution and meet `conditions`.
struct Partners {
    Relation right;
    std::vector<Expression> conditions;
    VariableSet needs;  ///< What the solution must bind.
};

/// A `Bind`, a `Series`, or a compound node that cannot be evaluated without bindings from the
/// others.
struct Dependent {
    const Node* node = nullptr;
    Signature signature;
};

struct Conjunction {
    std::vector<Relation> relations;
    std::vector<Expression> conditions;
    std::vector<Partners> negations;  ///< A solution has none of these,
    std::vector<Partners> optionals;  ///< and is extended by any of these.
    std::vector<Dependent> dependents;
    VariableSet wanted;
    Multiplicity multiplicity = Multiplicity::Ignored;

    /// The variables that are wanted, or used by anything that is still listed.
    [[nodiscard]] VariableSet used() const;
};

/// Plans a dependent node joined with `seed`, a set that binds all that it needs.
using PlanDependent = std::function<Relation(const Node& node, const Relation& seed)>;

Relation planConjunction(StepGraph& graph, Conjunction conjunction,
                         const PlanDependent& planDependent);

/// Removes from `items`, and returns, those that `chosen` holds for.
template <typename T, typename Predicate>
std::vector<T> extract(std::vector<T>& items, Predicate chosen) {
    const auto first = std::stable_partition(items.begin(), items.end(),
                                             [&](const T& item) { return !chosen(item); });
    std::vector<T> result(std::make_move_iterator(first), std::make_move_iterator(items.end()));
    items.erase(first, items.end());
    return result;
}

}  // namespace starql::algebra
