// Finds out why a pattern unfolds to nothing, by unfolding variations of it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "algebra/model.hpp"
#include "algebra/script.hpp"

namespace starql::algebra::advice {

/// A hint on a pattern of `script.queries[query]`, which is not unfolded yet. Nothing if the cause
/// is an unknown name, of which unfolding warns.
std::optional<std::string> whyEmpty(const Pattern& pattern, const Script& script, std::size_t query,
                                    const Model& model);

}  // namespace starql::algebra::advice
