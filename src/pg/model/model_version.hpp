// Tells whether two snapshots show the same model, without reading it.
#pragma once

#include <cstdint>
#include <vector>

namespace starql::pg {

/// A table's file, and the place and creator of each visible row. Unlike a counter, it never
/// returns after a rollback, and it follows writes that bypass `ModelChange`, such as a restore.
using TableVersion = std::vector<std::uint64_t>;

struct ModelVersion {
    TableVersion prefixes;
    TableVersion ontologies;
    TableVersion graphs;
    TableVersion mappingDocuments;
    TableVersion mappings;
    TableVersion streams;
    TableVersion queries;

    bool operator==(const ModelVersion&) const = default;
};

/// As the active snapshot shows it.
ModelVersion currentModelVersion();

}  // namespace starql::pg
