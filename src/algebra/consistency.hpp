// Finds the facts that contradict the ontologies.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "algebra/model.hpp"
#include "algebra/script.hpp"

namespace starql::algebra {

/// Its views last as long as the call that it is passed to. Classes, properties and the promise are
/// IRIs, or expressions in OWL's functional syntax like the axiom.
struct Violation {
    std::optional<Instant> time;  ///< None if static facts suffice.
    std::string_view axiom;
    const rdf::Term* subject = nullptr;  ///< Null if the ontologies contradict themselves.
    const rdf::Term* object = nullptr;   ///< Null if the axiom is not about pairs.
    std::vector<std::string_view> classes;
    std::vector<std::string_view> properties;
    /// What the subject is promised, if only unnamed individuals violate the axiom.
    std::string_view promise;
};

using RowSink = std::function<void(Instant time, std::span<const rdf::Term> row)>;

/// Passes on the rows of an optimised script in time order. A script with sources has a pulse at
/// every instant, so it needs an engine that skips the silent ones.
using ScriptRunner = std::function<void(const Script& script, const RowSink& sink)>;

/// Reports each violation among static facts once, and then each other one at every instant whose
/// facts and the static ones give it. It holds the former, and throws 53200 beyond `maxBytes`.
void checkConsistency(const Model& model, std::size_t maxBytes, const ScriptRunner& run,
                      const std::function<void(const Violation&)>& report);

}  // namespace starql::algebra
