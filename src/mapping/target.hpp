// Binds the placeholders of a target to the outputs of its source.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mapping/mapping.hpp"
#include "syntax/obda_target.hpp"

namespace starql::mapping {

/// The index of the output that a placeholder names. A quoted name must match exactly. Any other is
/// folded as SQL would, then tried as written, and then, in `table.column`, without its table.
/// Throws 42702 if two outputs have that name.
std::optional<std::size_t> findOutput(const syntax::Placeholder& placeholder,
                                      std::span<const std::string> outputs);

/// The same, but throws 42703, listing the outputs, if there is none.
std::size_t requireOutput(const syntax::Placeholder& placeholder,
                          std::span<const std::string> outputs);

/// Throws what `resolveTarget` would for a term whose columns exist, with only a span.
void checkTerm(const syntax::TargetTerm& term, std::string_view base);

/// `base`, which may be empty, completes relative IRIs. Errors have a line and a column.
std::vector<TripleMap> resolveTarget(const syntax::Target& target,
                                     std::span<const std::string> outputs, std::string_view base);

/// Sets `TermMap::mapping` in the terms that some row of the source could make invalid.
void signFallibleTerms(Mapping& mapping);

/// Visits the three or four terms of a `TripleMap` or a `syntax::TargetTriple`.
template <typename Triple, typename Visit>
void forEachTerm(Triple& triple, Visit visit) {
    visit(triple.subject);
    visit(triple.predicate);
    visit(triple.object);
    if (triple.graph) {
        visit(*triple.graph);
    }
}

/// Outputs against which the target always resolves, for when the real ones cannot be known.
std::vector<std::string> assumedOutputs(const syntax::Target& target);

}  // namespace starql::mapping
