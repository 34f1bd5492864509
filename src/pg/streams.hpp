// Declares and drops streams.
#pragma once

#include <string>

#include "pg/model_change.hpp"

namespace starql::pg {

/// Ends the change, and returns whether there was a stream of this name, in any case.
bool dropStream(ModelChange& change, const std::string& name);

}  // namespace starql::pg
