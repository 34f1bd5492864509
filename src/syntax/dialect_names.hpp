// The names that users give to the dialects.
#pragma once

#include <optional>
#include <string_view>

#include "syntax/dialect.hpp"

namespace starql::syntax {

std::string_view nameOf(Dialect dialect);
std::optional<Dialect> dialectNamed(std::string_view name);

}  // namespace starql::syntax
