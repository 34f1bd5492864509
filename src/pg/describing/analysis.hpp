// A mapping's source through the server's parser and analyser.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "pg/server_types.hpp"

struct Query;

namespace starql::pg {

/// The one SELECT in `sql`, in the current memory context, with its views unexpanded. Throws for
/// any other statement, and for a SELECT that writes or locks rows. Where an error has a place in
/// `sql`, `fault` receives it: a server error cannot carry a span.
Query& analyseSource(const std::string& sql, const std::string& searchPath,
                     std::optional<Span>& fault);

/// For a source that parses: a sentence for each relation that it names, listing the columns.
std::vector<std::string> columnsInFrom(const std::string& sql, const std::string& searchPath);

/// A valid source without its semicolons, and with a line break after a comment that needs one.
std::string asSubquery(const std::string& sql);

}  // namespace starql::pg
