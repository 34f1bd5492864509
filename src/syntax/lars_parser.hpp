#pragma once

#include <string_view>

#include "syntax/lars_program.hpp"

namespace starql::syntax {

/// Throws 42601 with a span, or 0A000 for a head that full LARS allows and starql does not. No
/// formula or term of the result is nested deeper than a small multiple of `maxNesting`.
lars::Program parseLars(std::string_view text);

}  // namespace starql::syntax
