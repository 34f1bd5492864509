// How often the solutions of a basic graph pattern occur.
#pragma once

#include "algebra/sparql/lowering.hpp"

namespace starql::algebra::lowering::sparql {

/// The solutions of `pattern` as SPARQL counts them: once for each way to match its blank nodes
/// with named individuals, and once if they match only with individuals that an axiom promises.
Node countedSolutions(Pattern pattern, const VariableSet& blankNodes, Lowering& lowering);

/// The parts of a pattern that share no variable. Apart, a filter that equates their values can
/// join them.
std::vector<Pattern> connectedParts(const Pattern& pattern);

}  // namespace starql::algebra::lowering::sparql
