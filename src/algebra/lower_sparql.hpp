// From the text of SPARQL, RSP-QL, C-SPARQL or CQELS to the algebra.
#pragma once

#include "algebra/cascade.hpp"

namespace starql::algebra::lowering {

/// The text, the model, the cascade and the warnings must outlive the result.
std::unique_ptr<Unit> readSparql(std::string_view text, LoweringContext context, Cascade& cascade,
                                 Warnings& warnings);

}  // namespace starql::algebra::lowering
