// Reads the model from the extension's tables, and finds its parts by the names that users give.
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

/// Whether it parses. It is then never a name, or whoever registered that would answer for it.
bool isQueryText(std::string_view text);

/// The query that was registered as `name`, in any case; null if there is none.
const algebra::RegisteredQuery* findQuery(const algebra::Model& model, std::string_view name);

/// Throws unless it names a query language that is offered.
syntax::Dialect dialectOf(std::string_view name);

}  // namespace starql::pg
