// The whole pipeline, from text to something that runs.
#pragma once

#include <string_view>

#include "algebra/lowering/context.hpp"
#include "algebra/script.hpp"
#include "algebra/unfold.hpp"

namespace starql::algebra {

/// Parses and lowers a text of any language. Its patterns are not yet unfolded.
Script lower(std::string_view text, const LoweringContext& context, Warnings& warnings);

/// Parses, lowers, rewrites and unfolds. Without optimisation the script is what the definitions
/// say, for the reference evaluator; with it, it is ready for `makePlan`. Errors and warnings have
/// a line and a column in `text`.
Script compile(std::string_view text, const LoweringContext& context, Warnings& warnings,
               Optimisation optimisation = Optimisation::Off);

}  // namespace starql::algebra
