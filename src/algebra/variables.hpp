// Which variables a node binds, and which it takes from its context.
#pragma once

#include <algorithm>
#include <iterator>

#include <boost/container/flat_set.hpp>

#include "algebra/node.hpp"

namespace starql::algebra {

using VariableSet = boost::container::flat_set<Variable>;

VariableSet operator|(VariableSet left, const VariableSet& right);
VariableSet operator&(const VariableSet& left, const VariableSet& right);
VariableSet operator-(const VariableSet& left, const VariableSet& right);

inline bool within(const VariableSet& part, const VariableSet& whole) {
    return std::ranges::includes(whole, part);
}

inline VariableSet setOf(const std::vector<Variable>& variables) {
    return {variables.begin(), variables.end()};
}

inline std::vector<Variable> listOf(const VariableSet& variables) {
    return {variables.begin(), variables.end()};
}

Expression valueOf(const rdf::Argument& argument);

VariableSet variablesOf(const Expression& expression);
VariableSet variablesOf(const Aggregate& aggregate);
VariableSet variablesOf(const std::vector<SortKey>& order);
VariableSet variablesOf(const rdf::TriplePattern& triple);
VariableSet variablesOf(const std::vector<rdf::TriplePattern>& triples);

/// The variables of its rows.
std::vector<Variable> columnsOf(const Fixpoint& fixpoint);
/// Those of them that `body`, its second input, passes on unchanged from row to row.
VariableSet carriedBy(const Fixpoint& fixpoint, const Node& body);

/// The keys by which the slice sorts.
std::vector<SortKey> totalOrderOf(const Slice& slice);

/// Whether the expression is a comparison of two of `variables`.
bool comparesOnly(const Expression& expression, const VariableSet& variables);

/// The variables that stand for states.
VariableSet statesIn(const Node& root);
/// Those that stand for the position of a state.
VariableSet positionsIn(const Node& root);

struct Signature {
    VariableSet binds;  ///< Bound by the node itself, in every solution.
    VariableSet needs;  ///< To be bound by the context first.

    [[nodiscard]] VariableSet all() const { return binds | needs; }
};

/// Of a node whose correlations are declared. A node that needs nothing can be evaluated on its
/// own and then joined with its context.
Signature signatureOf(const Node& node);

}  // namespace starql::algebra
