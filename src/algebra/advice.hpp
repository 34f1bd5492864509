// Warnings about queries that are legal, but unlikely to mean what their author thinks.
#pragma once

#include <string_view>

#include "algebra/lower_starql.hpp"

namespace starql::algebra {

/// Adds, for a text that compiles, the warnings that `compile` does not give: of a stream without
/// mappings, of patterns that never match, and of a FORALL that holds for want of facts. They have
/// a line and a column in `text`.
void advise(std::string_view text, const LoweringContext& context, Warnings& warnings);

}  // namespace starql::algebra
