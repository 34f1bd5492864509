#pragma once

#include <string_view>

#include "syntax/tree.hpp"

namespace starql::syntax::lars {

/// The `Script` of a program as it is written. Any formula passes for a head, and a directive may
/// stand anywhere. Throws 42601 or 54000.
Tree parseScript(std::string_view text);

}  // namespace starql::syntax::lars
