// From STARQL text to the algebra.
#pragma once

#include "algebra/cascade.hpp"

namespace starql::algebra::lowering {

/// The text, the model, the cascade and the warnings must outlive the result.
std::unique_ptr<Unit> readStarql(std::string_view text, LoweringContext context, Cascade& cascade,
                                 Warnings& warnings);

}  // namespace starql::algebra::lowering
