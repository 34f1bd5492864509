// A conjunction that is being built, and what is known at its end.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "algebra/lars/lowering.hpp"
#include "algebra/lowering/operators.hpp"
#include "algebra/variables.hpp"

namespace starql::algebra::lowering::lars {

/// The value of a variable, or else `now`, plus an offset. The time at which a formula is evaluated
/// never has both.
struct Point {
    std::optional<Variable> base;
    std::int64_t offset = 0;
};

struct Cut;

/// The part of the stream that a formula sees. What its windows say in terms of `now` alone goes
/// into the window of a source, where it costs nothing; the rest is tested row by row.
struct View {
    Reach cover;  ///< It lies within this, by all its windows.
    // What it keeps of the whole stream, or of what `cut` has left:
    Reach exact;
    std::vector<Point> firsts;
    std::vector<Point> lasts;
    std::shared_ptr<const Cut> cut;

    /// Its own edges, but for those that a point within `known` cannot pass.
    [[nodiscard]] std::vector<Point> firstsBeyond(Reach known) const;
    [[nodiscard]] std::vector<Point> lastsBeyond(Reach known) const;
};

/// A tuple window.
struct Cut {
    View outer;
    Point time;
    Reach timeReach;
    TupleWindow window;
};

/// What is known of a variable that stands for a point.
struct Time {
    Reach reach;
    bool inTimeline = false;
    Variable state{};  ///< Scans bind this. The point is computed from it only if it is needed.
    /// Until an atom binds either of them: the view whose points it ranges over.
    std::optional<View> pending;
};

/// Only variables that later conjuncts may use are recorded.
struct Scope {
    /// Shared by all parts of a rule.
    std::shared_ptr<std::map<std::string, Variable>> names =
        std::make_shared<std::map<std::string, Variable>>();
    VariableSet bound;
    std::map<Variable, Time> times;
    std::optional<Variable> now;
};

class Body {
public:
    explicit Body(Lowering& lowering, Scope scope = {})
        : lowering_(&lowering), scope_(std::move(scope)) {}

    [[nodiscard]] Lowering& lowering() const { return *lowering_; }
    [[nodiscard]] const Scope& scope() const { return scope_; }

    [[nodiscard]] bool empty() const { return conjuncts_.empty(); }

    Variable newVariable(std::string name) { return lowering_->newVariable(std::move(name)); }
    Variable named(const std::string& name);
    [[nodiscard]] bool binds(Variable variable) const { return scope_.bound.contains(variable); }
    void record(Variable variable) { scope_.bound.insert(variable); }
    /// Nothing is known of a variable that has not been asked for before.
    Time& timeOf(Variable variable);
    [[nodiscard]] Reach reachOf(Point point) const;

    void add(Node node);
    void add(Operation operation) { add(Node{.operation = std::move(operation)}); }
    void test(Expression condition) { add(Filter{std::move(condition)}); }
    /// A new variable with that value.
    Variable compute(std::string name, Expression value);
    /// Makes it false, and as if it bound `variables`.
    void fail(std::vector<Variable> variables) { add(Values{std::move(variables)}); }

    Expression now();
    /// Its base must be bound.
    Expression expressionOf(Point point);
    /// Of a state or an instant.
    [[nodiscard]] Expression pointOf(Variable instant) const;

    /// Tests that a point lies within a view's own edges, as far as `known` does not say so.
    void testEdges(const View& view, Point point, Reach known);

    /// An empty one that sees what this one binds,
    [[nodiscard]] Body nested() const { return Body(*lowering_, scope_); }
    /// or sees nothing, though its names mean the same.
    [[nodiscard]] Body isolated() const { return Body(*lowering_, {.names = scope_.names}); }
    /// Adds the disjunction of nested ones. Of what they all bind, it keeps the named variables and
    /// its own times.
    void addAny(std::vector<Body> alternatives);
    void add(Body inner);
    void exclude(Body inner) { add(over(Absent{}, std::move(inner).finish())); }

    /// Makes a unit of what it has, so that later conjuncts see only rows that meet all of it.
    void seal();

    Node finish() && { return {Join{}, std::move(conjuncts_)}; }
    /// Gives only `columns`, with `values` in the first of them and the rest unbound.
    Node finish(const std::vector<Variable>& columns, std::vector<Expression> values) &&;

private:
    Lowering* lowering_;
    Scope scope_;
    std::vector<Node> conjuncts_;
};

Expression number(std::int64_t value);
std::vector<Expression> valuesOf(const std::vector<Variable>& variables);

}  // namespace starql::algebra::lowering::lars
