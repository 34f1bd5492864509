// The macros that every query may call.
#pragma once

#include <string_view>

#include "algebra/lowering/context.hpp"

namespace starql::algebra {

/// Their definitions, with a blank line between any two. docs/macros.md shows the same text.
std::string_view macroLibrary();

/// The same context, with these macros unless it has a library of its own.
LoweringContext withMacroLibrary(LoweringContext context);

}  // namespace starql::algebra
