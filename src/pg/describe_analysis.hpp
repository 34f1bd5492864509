// A mapping's source through the server's parser and analyser.
#pragma once

#include <optional>
#include <string>

#include "base/error.hpp"

struct Query;

namespace starql::pg {

/// The one SELECT in `sql`, in the current memory context, with its views unexpanded. Throws for
/// any other statement, and for a SELECT that writes or locks rows. Where an error has a place in
/// `sql`, `fault` receives it: a server error cannot carry a span.
Query& analyseSource(const std::string& sql, const std::string& searchPath,
                     std::optional<Span>& fault);

}  // namespace starql::pg
