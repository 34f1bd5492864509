// The logical algebra. A node denotes a bag of solutions at each pulse.
//
// Nodes are correlated: a node is evaluated under the bindings of its context, which are those of
// the enclosing joins' earlier inputs, and gives the solutions that agree with them term for term.
// So every tree can be evaluated left to right as it stands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "algebra/expression.hpp"
#include "base/error.hpp"
#include "mapping/term_map.hpp"

namespace starql::algebra {

/// A part of the facts that a query sees.
struct Graph {
    std::vector<std::size_t> sources;  ///< The windows; indexes into `Query::sources`.
    /// The named graphs that it merges. None for all static facts.
    std::optional<std::vector<std::string>> names;
    bool hasAssertions = false;  ///< Those of the ontologies.

    bool operator==(const Graph&) const = default;
};

/// What the ontology and the data entail. Unfolding replaces it. How often a solution occurs is
/// unspecified, so a `Distinct` or an `Absent` lies between it and whatever counts rows.
struct Pattern {
    std::vector<rdf::TriplePattern> triples;
    std::optional<Variable> state;  ///< Binds the state that it holds in; none: the whole window.
    std::vector<Variable> outputs;  ///< The variables of `triples` that anything else uses.
    std::vector<Variable> unnamed;  ///< Those that may stand for unnamed individuals.
    Span span;
    std::optional<Graph> graph;  ///< None: all the facts that the query sees.
};

struct ScanOutput {
    Variable variable{};
    mapping::TermMap term;       ///< Over the columns of the scanned rows.
    bool identifiesRow = false;  ///< No two rows of the read give the same term.
};

/// One solution for each row that passes the guards. The outputs' variables differ.
struct Scan {
    /// Index into `Query::sources`, whose window selects the rows. None for static rows.
    std::optional<std::size_t> source;
    /// Index into `Script::reads`. None if the source is a query: the rows are then its results.
    std::optional<std::size_t> read;
    std::optional<Variable> state;     ///< Binds the state of the row.
    std::vector<std::size_t> present;  ///< Guard: these columns are not null.
    std::vector<std::size_t> truths;   ///< Guard: these boolean columns are true.
    std::vector<ScanOutput> outputs;
    bool distinct = false;  ///< It is static, and a key keeps any two rows from one solution.
};

struct Values {
    std::vector<Variable> variables;
    std::vector<std::vector<rdf::Term>> rows;
};

/// Each state of the window once, with its position from 1. Unfolding gives it one input, which
/// binds `state` once or more for each state and is evaluated without context.
struct States {
    Variable state{};
    std::optional<Variable> position;
};

/// A leaf: one empty solution if the condition is true in the context.
struct Filter {
    Expression condition;
    std::optional<Span> span;  ///< Where the query states it, until it is simplified.
};

/// A leaf: one solution. The context never binds `variable`.
struct Bind {
    Variable variable{};
    Expression value;
};

/// Conjunction; with no inputs, true. Inputs may use what earlier inputs bind.
struct Join {};

/// Bag union; with no inputs, false. All inputs add the same variables to the context.
struct Union {};

/// One empty solution if the input has none in the context.
struct Absent {
    std::optional<Span> forall;  ///< Where the query says FORALL, if that is what it negates.
};

/// The distinct projections of the input's solutions. Variables of the context stay visible
/// inside, whether listed or not; all others that are not listed occur nowhere outside.
struct Distinct {
    std::vector<Variable> variables;
};

/// Like `Distinct`, but with a projection for each of the input's solutions.
struct Project {
    std::vector<Variable> variables;
};

/// The input's solutions in the context, or one with `added` unbound if it has none.
struct Optional {
    std::vector<Variable> shared;  ///< The context's that occur in the input, once declared.
    std::vector<Variable> added;   ///< The context never binds them. Others occur nowhere outside.
};

/// Some of the solutions of the input, which is evaluated without context. They are sorted by
/// `order` and then by `variables`, so the choice depends on nothing else. Only a query without
/// a window, and without `order`, may take the first that it finds.
struct Slice {
    std::vector<Variable> variables;  ///< With those of `order`, what it binds.
    std::vector<SortKey> order;
    bool distinct = false;  ///< Of solutions that agree on `variables`, only the first counts.
    std::int64_t offset = 0;
    std::optional<std::int64_t> limit;
};

/// The least set of rows over `given` and `variables` that holds the solutions of both inputs. The
/// first input sees `given` and no more of the context. The second sees none, and reads the set
/// through `Recursion`s, with only joins, unions and projections between them and itself.
struct Fixpoint {
    std::vector<Variable> given;
    std::vector<Variable> variables;
};

/// A leaf: the rows of the nearest `Fixpoint`, whose `given` and `variables` these stand for.
struct Recursion {
    std::vector<Variable> variables;
};

/// A leaf: one solution, with the time of the pulse as an `xsd:dateTime`.
struct Pulse {
    Variable variable{};
};

struct GroupOutput {
    Variable variable{};
    Aggregate aggregate;
};

/// One solution for each group of the input, which is evaluated without context.
struct Group {
    std::vector<Variable> keys;
    std::vector<GroupOutput> outputs;
    bool keepsEmpty = false;  ///< Without keys: an empty input is still a group.
};

using Operation =
    std::variant<Pattern, Scan, Values, States, Filter, Bind, Join, Union, Absent, Distinct,
                 Project, Optional, Slice, Fixpoint, Recursion, Pulse, Group>;

struct Node {
    Operation operation;
    std::vector<Node> inputs;

    template <typename T>
    [[nodiscard]] const T* as() const {
        return std::get_if<T>(&operation);
    }
    template <typename T>
    T* as() {
        return std::get_if<T>(&operation);
    }
};

/// Whether the inputs of a node are evaluated without its context.
inline bool isolates(const Node& node) {
    return node.as<Group>() != nullptr || node.as<States>() != nullptr ||
           node.as<Slice>() != nullptr || node.as<Fixpoint>() != nullptr;
}

/// A node with one input, which is moved where a braced list would copy it.
inline Node over(Operation operation, Node input) {
    Node node{.operation = std::move(operation)};
    node.inputs.push_back(std::move(input));
    return node;
}

}  // namespace starql::algebra
