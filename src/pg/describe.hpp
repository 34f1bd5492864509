// From the definitions of mappings to what the compiler needs to know about them.
//
// Sources pass through the server's parser and analyser under the caller's identity, and are never
// planned or run. Their relations stay locked until the transaction ends. All text is UTF-8.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "mapping/mapping.hpp"
#include "mapping/r2rml.hpp"
#include "mapping/stream.hpp"
#include "pg/describing/dependencies.hpp"
#include "syntax/obda_passage.hpp"
#include "syntax/obda_target.hpp"

namespace starql::pg {

struct MappingDefinition {
    std::string name;
    std::string document;  ///< The name that `STATIC ABOX` knows it by.
    syntax::Target target;
    syntax::Passage source;
    std::string base;                       ///< For relative IRIs; may be empty.
    std::string searchPath;                 ///< From `currentSearchPath`, when it was defined.
    std::optional<std::string> timeColumn;  ///< An exact name, like those of the key.
    std::vector<std::string> uniqueKey;     ///< Empty if none is declared.
    bool isStatic = false;
    bool isJoint = false;  ///< See `mapping::TranslatedMap::joint`.
};

struct Description {
    mapping::Mapping mapping;
    /// The streams whose relations the source reads, directly or through views.
    std::vector<std::string> streamsRead;
    /// Set if the mapping is static although it reads a stream or names a time, and its definition
    /// does not ask for that.
    std::optional<Diagnostic> warning;
    Dependencies dependencies;
};

enum class OnFailure : std::uint8_t {
    Raise,  ///< For definitions that are being made.
    Defer,  ///< For stored ones: the error waits in `Mapping::failure` for a query that needs it.
};

/// One description for each definition, in order. Errors keep the server's codes and name the
/// mapping; raised ones have a line and a column in its document. Cancellation is never deferred.
std::vector<Description> describe(std::span<const MappingDefinition> definitions,
                                  std::span<const mapping::Stream> streams, OnFailure onFailure);

/// A `mapping::Outliner` for sources that are defined under `searchPath`.
mapping::Outline outlineOf(const std::string& sql, const std::string& searchPath);

}  // namespace starql::pg
