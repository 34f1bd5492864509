// Solutions that the text lists.
#pragma once

#include "algebra/sparql/translation.hpp"

namespace starql::algebra::lowering::sparql {

/// `columns` are `Variable`s, whose names differ.
Solutions tableOf(const std::vector<const Tree*>& columns, std::vector<std::vector<rdf::Term>> rows,
                  rdf::VariableNames& names);

/// Of a `Values`.
Solutions lowerValues(const Tree& values, Translation& translation);

}  // namespace starql::algebra::lowering::sparql
