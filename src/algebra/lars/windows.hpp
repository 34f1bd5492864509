// What a window makes of a view.
#pragma once

#include "algebra/lars/body.hpp"

namespace starql::algebra::lowering::lars {

/// The points of `view` from `first` to `last`, which are bound.
View between(View view, Point first, Point last, const Body& body);

/// Of a `Window` formula that is evaluated at `time`. The body binds whatever the result refers to.
View enterWindow(const Formula& window, const View& outer, Point time, Body& body);

}  // namespace starql::algebra::lowering::lars
