// From SPARQL text to the algebra.
#pragma once

#include <string_view>

#include "algebra/lowering/context.hpp"
#include "algebra/script.hpp"

namespace starql::algebra {

/// A script of one query that is evaluated once. Its patterns are not yet unfolded. Errors have a
/// line and a column.
Script lowerSparql(std::string_view text, const LoweringContext& context, Warnings& warnings);

}  // namespace starql::algebra
