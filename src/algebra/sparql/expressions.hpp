// SPARQL's expressions, with EXISTS and the aggregates.
#pragma once

#include "algebra/sparql/lowering.hpp"

namespace starql::algebra::lowering::sparql {

/// A group that collects the aggregates of the expressions over it.
struct Grouping {
    Solutions input;
    Group group;
    bool samples = false;  ///< A variable that is no key stands for SAMPLE of it, and is no error.
};

/// Whether the tree has an aggregate that is not in a pattern of its own.
bool hasAggregate(const Tree& tree);

/// Reads expressions over some solutions, to which it adds what they need. A variable that is not
/// in scope is unbound.
class Expressions {
public:
    /// With a `grouping`, the solutions are its groups.
    Expressions(const Environment& environment, Solutions& solutions, Grouping* grouping = nullptr)
        : environment_(&environment),
          lowering_(environment.lowering),
          solutions_(&solutions),
          grouping_(grouping) {}

    /// Keeps the solutions that meet the condition.
    void require(const Tree& condition, Span span);

    /// A variable that holds the value.
    Binding hold(const Tree& tree);

    /// Brings the `Variable` into scope with the value. Throws 42601 if it is there already.
    void bind(const Tree& name, const Tree& value);

private:
    Expression read(const Tree& tree, std::size_t depth);
    Expression variable(const Tree& name);
    std::vector<Expression> operands(std::span<const Tree> trees, std::size_t depth);
    Expression chain(const Tree& tree, std::size_t depth);
    Expression membership(const Tree& tree, std::size_t depth);
    Expression function(const Tree& call, std::size_t depth);
    Expression aggregate(const Tree& call, AggregateFunction function, std::size_t depth);
    Expression timestamp(const Tree& call, std::size_t depth);
    Node matches(const Tree& exists);
    Variable add(Expression value, std::string name);
    Expression add(Aggregate aggregate);

    const Environment* environment_;
    Lowering* lowering_;
    Solutions* solutions_;
    Grouping* grouping_;
};

}  // namespace starql::algebra::lowering::sparql
