// Orders conjunctions so that each variable is bound before it is needed.
//
// A named variable has one value in its whole rule. So `not` binds none, and `|` only those that
// all its sides do. One that only some sides have is needed, unless it occurs nowhere else and no
// `box` lies above: it then means "some value" in those sides.
#pragma once

#include <optional>

#include "algebra/lowering/allowance.hpp"
#include "syntax/lars_program.hpp"

namespace starql::algebra::lowering::lars {

/// Throws 22023, naming the rule and a variable, if there is no such order.
void orderSafely(syntax::lars::Rule& rule, Allowance& allowance);

/// The operand of a `box` in an order that needs no variable from outside, if it has one.
std::optional<syntax::lars::Formula> orderedAlone(syntax::lars::Formula operand,
                                                  Allowance& allowance);

}  // namespace starql::algebra::lowering::lars
