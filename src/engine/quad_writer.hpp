// The facts of mappings and documents as lines of N-Quads.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "engine/database.hpp"
#include "engine/workspace.hpp"
#include "mapping/consequences.hpp"
#include "mapping/mapping.hpp"

namespace starql::engine {

/// Holds one batch of rows at a time, and so may repeat a line. Equal quads give equal lines.
class QuadWriter {
public:
    using Sink = std::function<void(std::string_view line)>;

    /// Each triple comes with all that `tbox` entails from it, in the triple's graph.
    QuadWriter(const ontology::TBox& tbox, Sink sink);

    /// Reads the source once, without regard to its time.
    void write(const mapping::Mapping& mapping, Database& database, Workspace& workspace);

    /// Throws 22000, naming `origin`, for a relative IRI, which N-Quads cannot hold.
    void write(const rdf::TripleStore& triples, std::string_view origin);

private:
    /// `graph` is null for the default graph.
    void write(const rdf::TripleView& triple, const rdf::Term* graph);

    mapping::Consequences consequences_;
    Sink sink_;
    std::string line_;
};

}  // namespace starql::engine
