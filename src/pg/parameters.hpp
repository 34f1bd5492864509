// Values for a query's variables, from JSON.
#pragma once

#include <string_view>

#include "algebra/model.hpp"

namespace starql::pg {

/// The `params` of a query, from the text that `Arguments::json` gives.
algebra::Parameters readParameters(std::string_view json);

}  // namespace starql::pg
