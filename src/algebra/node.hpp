// The logical algebra. A node denotes a bag of solutions at each pulse.
//
// Nodes are correlated: a node is evaluated under the bindings of its context, which are those of
// the enclosing joins' earlier inputs, and gives the solutions that agree with them term for term.
// So every tree can be evaluated left to right as it stands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "algebra/expression.hpp"
#include "base/error.hpp"
#include "mapping/term_map.hpp"

namespace starql::sql {
struct Table;
}

namespace starql::algebra {

/// A part of the facts that a query sees.
struct Graph {
    std::vector<std::size_t> sources;  ///< The windows; indexes into `Query::sources`.
    /// The named graphs that it merges. None for all static facts.
    std::optional<std::vector<std::string>> names;
    bool hasAssertions = false;  ///< Those of the ontologies.

    bool operator==(const Graph&) const = default;
};

/// With no static fact.
inline Graph graphOfWindows(std::vector<std::size_t> sources) {
    return {.sources = std::move(sources), .names = std::vector<std::string>()};
}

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

/// One solution for each row of a table that has no null in `columns`. Unfolding replaces it. How
/// often a solution occurs is unspecified, as for a `Pattern`.
struct Tuples {
    std::shared_ptr<const sql::Table> table;
    std::optional<std::size_t> source;  ///< Whose stream has that table. None for static rows.
    std::vector<std::size_t> columns;
    std::vector<Variable> variables;  ///< One for each of `columns`; they differ.
    std::optional<Variable> state;
    std::optional<Variable> order;  ///< The stream's order column; unbound if it is null or none.
    Span span;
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

/// A leaf: one solution, unless the context binds `variable` to another term.
struct Bind {
    Variable variable{};
    Expression value;
};

/// A leaf: a solution for each integer from `first` to `last`, if both are integers. The context
/// never binds `variable`.
struct Series {
    Variable variable{};
    Expression first;
    Expression last;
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
    std::vector<Variable> partition;  ///< Of `variables`. Each of their values has its own slice.
    /// If set, the input does see the context, which binds none of `variables`. Once correlations
    /// are declared, it lists those of the context's variables that occur in the input.
    std::optional<std::vector<Variable>> given;
};

constexpr std::size_t maxDerivedRows = 2'000'000;

/// The least set of rows over `given` and `variables` that holds the solutions of both inputs. The
/// first input sees `given` and no more of the context. The second sees none, and reads the set
/// through `Recursion`s. More rows there never give it fewer solutions.
struct Fixpoint {
    std::vector<Variable> given;
    std::vector<Variable> variables;
    /// Set if it computes new terms, and so may never end: what to call it when it passes
    /// `maxDerivedRows`.
    std::string name;
};

/// A leaf: the rows of the nearest `Fixpoint`, whose `given` and `variables` these stand for.
struct Recursion {
    std::vector<Variable> variables;
};

/// A leaf: one solution, with the time of the pulse as an `xsd:dateTime`.
struct Pulse {
    Variable variable{};
};

/// A leaf: one solution, with the first and the last pulse of a query that has a `Timeline`.
struct Lifetime {
    Variable first{};
    Variable last{};
};

/// Only at the root: the solutions of the last input. Each other input is a *definition*, the set
/// of its solutions over some variables, which is evaluated once and without context.
struct With {
    std::vector<std::vector<Variable>> definitions;
};

/// A leaf: the rows of a definition before the one that it stands in. The variables differ.
struct Use {
    std::size_t definition = 0;
    std::vector<Variable> variables;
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

using Operation = std::variant<Pattern, Tuples, Scan, Values, States, Filter, Bind, Series, Join,
                               Union, Absent, Distinct, Project, Optional, Slice, Fixpoint,
                               Recursion, Pulse, Lifetime, With, Use, Group>;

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
