// The model, kept for the session. Each use checks it against the extension's tables and the
// server's invalidations, and analyses again only the mappings that they concern.
//
// A model is never changed while anyone holds it, so calls may nest. None is for parallel mode.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "algebra/model.hpp"
#include "pg/describe.hpp"

namespace starql::pg {

/// What one of a model's mappings was made from.
struct MappingOrigin {
    MappingDefinition definition;
    std::string documentDigest;
    Dependencies dependencies;
};

struct SessionModel : algebra::Model {
    std::vector<std::shared_ptr<const MappingOrigin>> origins;  ///< One for each of `mappings`.
};

using SharedModel = std::shared_ptr<const SessionModel>;

/// The model that the active snapshot shows, its mappings analysed with the caller's rights. A
/// mapping that cannot be analysed carries its error. It is the same object for as long as nothing
/// changes. No mapped table is left locked, so SQL that is made from it must not be run.
SharedModel currentModel();

/// The current model, with the relations that `needs` asks for locked until the transaction ends.
/// If one has changed by the time it is locked, `needs` is asked again about a newer model.
SharedModel lockedModel(const std::function<std::vector<Oid>(const SharedModel&)>& needs);

/// The same with the relations of all mappings.
SharedModel loadModel();

/// How many sources this session has analysed for its models.
std::int64_t mappingsAnalysed();

}  // namespace starql::pg
