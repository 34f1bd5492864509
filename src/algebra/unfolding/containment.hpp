// Containment of branches, by homomorphism (Chandra and Merlin, 1977) after one step along foreign
// keys.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "algebra/unfolding/branch.hpp"

namespace starql::algebra::unfolding {

/// Whether `specific` implies what `general` demands of its first aliases, when each is replaced by
/// its element of `image`. Variables stay as they are.
bool embeds(const Branch& general, const Branch& specific, std::span<const std::size_t> image);

/// Removes branches whose solutions another one gives too. The search is bounded, so some may stay.
void dropContained(std::vector<Branch>& branches);

}  // namespace starql::algebra::unfolding
