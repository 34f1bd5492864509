// The operators of SPARQL's algebra (section 18.5) in terms of ours.
//
// SPARQL joins solutions that are compatible, where we join on the same term. So one name becomes
// one variable only between patterns that are certain to bind it. Elsewhere each pattern has its
// own, and a filter compares them.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "algebra/lowering/allowance.hpp"
#include "algebra/variables.hpp"

namespace starql::algebra::lowering::sparql {

struct Binding {
    Variable variable{};
    bool certain = false;      ///< No solution leaves it unbound, and no `Bind` gives it.
    std::size_t position = 0;  ///< In the text, for the order of `SELECT *`.
};

/// The variables in scope, by name.
using Bindings = std::map<std::string, Binding>;

struct Solutions {
    std::vector<Node> conjuncts;
    Bindings bindings;

    [[nodiscard]] std::vector<Variable> variables() const;
    /// Those variables, in scope or not, that tell solutions apart.
    [[nodiscard]] VariableSet identity() const;

    void require(Expression condition) {
        conjuncts.push_back({.operation = Filter{std::move(condition)}});
    }
    /// Takes the conjuncts.
    Node release();
};

void join(Solutions& left, Solutions right, rdf::VariableNames& names);

/// Restricts `right` to the solutions that are compatible with the context's one of `left`.
void align(const Bindings& left, Solutions& right);
/// `right` must be aligned with `left`.
void leftJoin(Solutions& left, Solutions right, rdf::VariableNames& names);

void minus(Solutions& left, Solutions right);

/// Pays for each variable that an alternative lacks, since that takes a node to leave it unbound.
Solutions unite(std::vector<Solutions> alternatives, Allowance& allowance, Span span);

/// Like `align`, for the body of EXISTS: a name whose variable becomes the context's leaves the
/// scope, as if the value stood in its place.
void substitute(const Bindings& outer, Solutions& inner);

}  // namespace starql::algebra::lowering::sparql
