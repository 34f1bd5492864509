// From the calls that the query languages have in common to expressions.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "algebra/expression.hpp"
#include "syntax/tree.hpp"

namespace starql::algebra::lowering {

/// What a call may depend on besides its arguments.
struct CallSite {
    Logic logic;
    std::string base;                 ///< For IRI().
    std::function<Expression()> now;  ///< The value of NOW().
    /// Values that tell this solution, and this run, from others.
    std::function<std::vector<Expression>()> solution;
};

/// Any call but of an aggregate or EXISTS. `name` is a built-in's name in any case, or the expanded
/// IRI if `call[0]` is no `Name`. Checks the name (0A000, with the nearest known one) and the arity
/// (42601).
Expression functionCall(const syntax::Tree& call, std::string_view name,
                        std::vector<Expression> operands, const CallSite& site);

/// Whether `functionCall` knows a name that is no IRI.
bool isBuiltIn(std::string_view name);

/// Whether the built-in of that name asks for `CallSite::solution`.
bool dependsOnSolution(std::string_view name);

bool isCast(std::string_view iri);

/// A hint that names the built-in, cast or one of `others` whose name is most like `name`.
std::string nearestFunctionHint(std::string_view name, std::vector<std::string> others = {});

/// A blank node that is the same exactly when the operands, which may be unbound, are.
Expression blankNodeOf(std::vector<Expression> operands);

/// The `xsd:integer` milliseconds from the Unix epoch to a state or an instant.
Expression epochMilliseconds(Expression time);

/// For CONSTRUCT and paths. Unbound for an unbound term.
Expression isIri(Expression term);

}  // namespace starql::algebra::lowering
