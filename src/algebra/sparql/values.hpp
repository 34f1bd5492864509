// Solutions that the text lists.
#pragma once

#include "algebra/sparql/lowering.hpp"

namespace starql::algebra::lowering::sparql {

/// `columns` are `Variable`s, whose names differ.
Solutions tableOf(const std::vector<const Tree*>& columns, std::vector<std::vector<rdf::Term>> rows,
                  rdf::VariableNames& names);

/// Of a `Values`.
Solutions lowerValues(const Tree& values, Lowering& lowering);

}  // namespace starql::algebra::lowering::sparql
