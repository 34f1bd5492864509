#pragma once

#include <string_view>

#include "syntax/lars_program.hpp"

namespace starql::syntax {

/// Throws 42601, 54000, 22003 for a size of more than 64 bits, or 0A000 for a head that full LARS
/// allows and starql does not, each with a span. No formula or term of the result is nested deeper
/// than a small multiple of `maxNesting`.
lars::Program parseLars(std::string_view text);

}  // namespace starql::syntax
