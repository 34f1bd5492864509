// The mapping that an RDF stream has without anyone writing it.
#pragma once

#include <string>

#include "mapping/mapping.hpp"
#include "mapping/stream.hpp"

namespace starql::mapping {

/// The SQL of its source.
std::string rdfStreamSource(const Stream& stream);

/// `source` describes that SQL, unless there is a `failure`. The mapping belongs to the stream even
/// then, so that it troubles no query of other streams.
Mapping rdfStreamMapping(const std::string& stream, sql::Select source,
                         std::optional<Diagnostic> failure = std::nullopt);

}  // namespace starql::mapping
