// Reads the model from the extension's tables.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "algebra/model.hpp"

namespace starql::pg {

class Spi;

/// Parts of the model. They need a `SettingsScope`.
rdf::Prefixes loadPrefixes(const Spi& spi);
std::vector<mapping::Stream> loadStreams(const Spi& spi);
std::vector<algebra::RegisteredQuery> loadQueries(const Spi& spi);

/// The `params` of a query, from the text that `Arguments::json` gives.
algebra::Parameters readParameters(std::string_view json);

/// ASCII letters in lower case, as SQL folds an unquoted name.
std::string foldName(std::string_view name);

/// The query that was registered as `name`, in any case; null if there is none.
const algebra::RegisteredQuery* findQuery(const algebra::Model& model, std::string_view name);

/// Throws unless it names a query language that is offered.
syntax::Dialect dialectOf(std::string_view name);

}  // namespace starql::pg
