// The SQL constant that a lexical form of a query stands for.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sql/select.hpp"

namespace starql::sql {

/// Whether `constantFor` knows the column's type.
bool takesConstants(const Column& column);

/// A constant that equals exactly the values of `column` whose natural lexical form is `lexical`,
/// and raises no error. None if no value has that form, as with `017` or `abc` among integers.
std::optional<std::string> constantFor(const Column& column, std::string_view lexical);

}  // namespace starql::sql
