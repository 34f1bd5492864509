// The library functions from `PointOf` to `Precedes`, which LARS programs are made of.
#pragma once

#include "algebra/library.hpp"
#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::engine {

/// Takes the first and the last argument, which may be unbound.
using RuleFunction = Value (*)(const Value&, const Value&, TermPool&);

/// Null for any other function.
RuleFunction ruleFunctionOf(algebra::LibraryFunction function);

}  // namespace starql::engine
