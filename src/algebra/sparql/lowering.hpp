// What the parts of one query's text are lowered with.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "algebra/sparql/dataset.hpp"
#include "algebra/sparql/solutions.hpp"
#include "ontology/tbox.hpp"

namespace starql::algebra::lowering::sparql {

/// All that it is made from must outlive it.
class Lowering {
public:
    Lowering(const LoweringContext& context, Constants& constants, Allowance& allowance,
             const Dataset& dataset, Query& query)
        : context_(&context),
          constants_(&constants),
          allowance_(&allowance),
          dataset_(&dataset),
          query_(&query) {}

    [[nodiscard]] const Dataset& dataset() const { return *dataset_; }
    [[nodiscard]] const Query& query() const { return *query_; }
    Constants& constants() { return *constants_; }
    Allowance& allowance() { return *allowance_; }
    rdf::VariableNames& names() { return query_->variables; }
    /// Of all ontologies.
    const ontology::TBox& tbox();

    /// The value of a `Variable`, or null if it is no parameter.
    const rdf::Term* parameter(const Tree& name);
    /// One that `parameter` has not been asked for.
    [[nodiscard]] std::optional<std::string> unusedParameter() const;

    /// Throws 54000 if the query gets too many triple patterns.
    void countTriple(Span span);
    /// Throws 42601 if another block of triples has the `BlankLabel`.
    void claimLabel(const Tree& label, const Tree& block);

    /// The value of NOW() in `solutions`.
    Expression now(Solutions& solutions);
    /// Values that tell a solution from the others, and from those of other runs.
    std::vector<Expression> identify(const Solutions& solutions);

private:
    const LoweringContext* context_;
    Constants* constants_;
    Allowance* allowance_;
    const Dataset* dataset_;
    Query* query_;
    std::optional<ontology::TBox> tbox_;
    std::set<std::string> mentioned_;  ///< Parameters.
    std::map<std::string, const Tree*> labels_;
    std::size_t triples_ = 0;
    VariableSet pulses_;
    std::optional<std::uint64_t> seed_;
};

/// What a query or a subquery asks of its patterns.
struct Demand {
    /// How often the text has each variable. None if the query uses some without naming them.
    std::optional<std::map<std::string, std::size_t>> occurrences;
    bool unnamed = false;  ///< A variable of one basic pattern alone may be an unnamed individual.
};

/// Where a pattern or an expression stands.
struct Environment {
    Lowering* lowering = nullptr;
    const Demand* demand = nullptr;
    bool counted = true;  ///< It matters how often a solution occurs.
    std::optional<Graph> graph;
    std::vector<const Bindings*> outer;    ///< Those that EXISTS substitutes, the nearest first.
    std::vector<const Bindings*> earlier;  ///< Those on the left, in the enclosing groups.

    [[nodiscard]] Environment within(const Bindings& bindings) const {
        Environment inner = *this;
        inner.outer.insert(inner.outer.begin(), &bindings);
        return inner;
    }

    [[nodiscard]] Environment after(const Bindings& bindings) const {
        Environment later = *this;
        later.earlier.push_back(&bindings);
        return later;
    }

    void substitute(Solutions& solutions) const {
        for (const Bindings* bindings : outer) {
            sparql::substitute(*bindings, solutions);
        }
    }
};

}  // namespace starql::algebra::lowering::sparql
