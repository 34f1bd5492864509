// The points of a view, and the variables that range over them.
#pragma once

#include <functional>

#include "algebra/lars/body.hpp"

namespace starql::algebra::lowering::lars {

View wholeStream(const Ticks& ticks);

struct Ends {
    Expression first;
    Expression last;  ///< Before `first` if the timeline is empty.
};

Ends endsOf(const View& view, Body& body);

/// Binds `variable` to a value that depends on `now` alone and seldom changes. What is joined with
/// it is then left alone at the other points.
void bindSteady(Variable variable, const std::function<Expression(Body&)>& value, Body& body);

/// Lets an unbound variable range over the points of a view. An atom at that time will bind it, so
/// the points are enumerated only if something needs the variable first.
Point rangeOver(const View& view, Variable variable, Body& body);
/// The same with a new variable.
Point somePoint(const View& view, Body& body);

/// Takes note that the variable of a point, or its state, is now bound to a point of the view.
void noteWithin(const View& view, Point point, Body& body);

[[nodiscard]] bool isPending(Variable variable, const Body& body);
/// Binds a pending variable or its state,
void place(Variable variable, Body& body);
/// or the variable itself.
void require(Variable variable, Body& body);
void require(Point point, Body& body);

/// The time at `offset` from one that is bound.
Point shifted(Point point, std::int64_t offset, Body& body);

/// Tests that a point which is not pending lies in the timeline of a view.
void confine(const View& view, Point point, Body& body);

}  // namespace starql::algebra::lowering::lars
