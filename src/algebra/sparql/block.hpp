// A block of triples: a basic graph pattern, and its property paths.
#pragma once

#include <span>

#include "algebra/sparql/lowering.hpp"

namespace starql::algebra::lowering::sparql {

/// Joins the solutions of some `Subject`s of `group` to `solutions`.
void addBlock(std::span<const Tree* const> subjects, const Tree& group,
              const Environment& environment, Solutions& solutions);

}  // namespace starql::algebra::lowering::sparql
