// From the syntax of values to expressions.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "algebra/lowering/constants.hpp"
#include "algebra/starql/schedule.hpp"
#include "algebra/starql/scope.hpp"

namespace starql::algebra::lowering {

/// Whether it names an aggregate, ABS or TIME.
bool isStarqlFunction(std::string_view name);

/// Throws 42601.
[[noreturn]] void throwNoCondition(const Tree& value);

/// Indexes are left as they are, for `Scope::usePositions`.
class ExpressionReader {
public:
    ExpressionReader(Scope& scope, Constants& constants, const Clock& clock)
        : scope_(&scope), constants_(&constants), clock_(clock) {}

    /// From here on it reads the head and the group filter. Each aggregate then becomes a variable,
    /// and aggregates and TIME may name the indexes among `outer`.
    void leaveBody(VariableSet outer);

    /// Lets `name` stand for a selected expression, except inside aggregates.
    void alias(const Tree& name, const Tree& value) { aliases_[name.text] = &value; }

    rdf::Argument argument(const Tree& term);
    Expression value(const Tree& tree) { return value(tree, 0); }
    Expression comparison(const Tree& left, const Tree& comparator, const Tree& right) {
        return comparison(left, comparator, right, 0);
    }
    /// A `Call` as a condition. Like a comparison, it is false where it fails.
    Expression test(const Tree& call) { return test(call, 0); }

    std::vector<GroupOutput>& aggregates() { return aggregates_; }

    /// For each `TIME(e)` read since the last call, where `e` is no variable, the condition `s = e`
    /// on the new index `s` that stands in its place.
    std::vector<Expression> takePlacements() { return std::exchange(placements_, {}); }

private:
    Expression value(const Tree& tree, std::size_t depth);
    Expression variable(const Tree& name, std::size_t depth);
    Expression arithmetic(const Tree& chain, std::size_t depth);
    bool callsFunction(const Tree& call);
    Expression function(const Tree& tree, std::size_t depth);
    Expression builtIn(const Tree& tree, std::size_t depth);
    Expression condition(const Tree& tree, std::size_t depth);
    Expression comparison(const Tree& left, const Tree& comparator, const Tree& right,
                          std::size_t depth);
    Expression test(const Tree& call, std::size_t depth);
    Expression timeOf(const Tree& index, std::size_t depth);
    Expression aggregate(const Tree& tree, AggregateFunction function, std::size_t depth);
    void placeInZone(Expression& expression, Span span) const;

    Scope* scope_;
    Constants* constants_;
    Clock clock_;
    VariableSet outer_;
    std::map<std::string, const Tree*> aliases_;
    std::vector<GroupOutput> aggregates_;
    std::vector<Expression> placements_;
    bool inBody_ = true;
    bool inAggregate_ = false;
    bool inAlias_ = false;
};

}  // namespace starql::algebra::lowering
