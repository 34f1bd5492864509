// A mapping: the triples that each row of a source yields.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "mapping/term_map.hpp"
#include "sql/select.hpp"

namespace starql::mapping {

/// The columns of its terms index the outputs of the source. A row in which one of them is null
/// yields no triple.
struct TripleMap {
    TermMap subject;
    TermMap predicate;
    TermMap object;
    std::optional<TermMap> graph;  ///< None for the default graph.

    auto operator<=>(const TripleMap&) const = default;
};

/// What makes a mapping temporal.
struct Timestamping {
    std::string stream;  ///< `Stream::name`, exactly.
    /// The output that holds the time: a timestamp, a date or a number. Where the source does not
    /// select the stream's time column, the host appends an output for it.
    std::size_t output = 0;
    bool retimed = false;  ///< That output is not the stream's time column itself.
};

struct Mapping {
    std::string name;
    std::string document;  ///< The name that `STATIC ABOX` knows it by.
    std::vector<TripleMap> triples;
    sql::Select source;
    std::optional<Timestamping> time;  ///< None if it is static.
    /// Why the host could not describe the source. `source` is then a stand-in and the time is
    /// unknown, so any pattern that may match one of `triples` must throw this.
    std::optional<Diagnostic> failure;
    bool ofRdfStream = false;  ///< No user wrote it: it has no document, and may yield any triple.
};

}  // namespace starql::mapping
