// Reads the model from the extension's tables.
#pragma once

#include <string_view>

#include "algebra/model.hpp"

namespace starql::pg {

/// The model that the active snapshot shows, its mappings analysed with the caller's rights. A
/// mapping that cannot be analysed carries its error. Not for parallel mode.
algebra::Model loadModel();

/// The `params` of a query, from the text that `Arguments::json` gives.
algebra::Parameters readParameters(std::string_view json);

/// The query that was registered as `name`, in any case; null if there is none.
const algebra::RegisteredQuery* findQuery(const algebra::Model& model, std::string_view name);

/// Throws unless `dialect` names a query language that is offered.
void checkDialect(std::string_view dialect);

}  // namespace starql::pg
