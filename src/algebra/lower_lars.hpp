// From the text of a LARS program to the algebra.
#pragma once

#include "algebra/cascade.hpp"

namespace starql::algebra::lowering {

/// The model, the cascade and the warnings must outlive the result.
std::unique_ptr<Unit> readLars(std::string_view text, LoweringContext context, Cascade& cascade,
                               Warnings& warnings);

}  // namespace starql::algebra::lowering
