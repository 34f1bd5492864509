// The functions of algebra/library.hpp that SQL computes as the engine does.
#pragma once

#include "algebra/translating/value.hpp"

namespace starql::algebra::translating {

/// Throws `sql::Untranslatable` for the others.
Value called(const Target& target, const Expression& call, const Row& operands);

}  // namespace starql::algebra::translating
