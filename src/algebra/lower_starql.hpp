// From STARQL text to the algebra.
#pragma once

#include <functional>
#include <string_view>

#include "algebra/lowering/context.hpp"
#include "algebra/script.hpp"

namespace starql::algebra {

/// The chosen query, after the queries of the script and of the model that feed it. Its patterns
/// are not yet unfolded. Throws, with a line and a column, if the text is wrong or unsafe.
Script lowerStarql(std::string_view text, const LoweringContext& context, Warnings& warnings);

}  // namespace starql::algebra
