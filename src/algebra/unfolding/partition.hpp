// Which tables of a branch are read by the same statement.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "algebra/unfolding/branch.hpp"
#include "mapping/stream.hpp"

namespace starql::algebra::unfolding {

/// Indexes of aliases, in the order of FROM.
using Component = std::vector<std::size_t>;

/// Whether each stamp can have a statement of its own, as a scan has only one time.
bool separable(const Branch& branch);

/// One component for each stamp of a separable branch, then one for each set of connected static
/// tables. Those stay with a stream only if they are tied to it or too large to be read whole.
std::vector<Component> partition(const Branch& branch, std::span<const mapping::Stream> streams);

/// The stamp whose time the component supplies, if any.
const Stamp* stampOf(const Branch& branch, const Component& component);

}  // namespace starql::algebra::unfolding
