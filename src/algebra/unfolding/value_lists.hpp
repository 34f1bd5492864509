// Lets one scan of an RDF stream serve a whole hierarchy of classes or properties.
#pragma once

#include <vector>

#include "algebra/unfolding/branch.hpp"

namespace starql::algebra::unfolding {

/// Among the branches of one triple, merges those over an RDF stream that differ only in the
/// constant of one column into one with an `IN` list. Every row is tried on every scan of its
/// statement, but the server hashes a long list.
void listConstants(std::vector<Branch>& branches);

}  // namespace starql::algebra::unfolding
