// Writes into each node what it shares with its context.
#pragma once

#include "algebra/node.hpp"

namespace starql::algebra {

/// Makes `signatureOf` independent of context: each `Distinct` and `Project` comes to list the
/// context's variables that occur in it, and the input of each `Absent` becomes such a `Distinct`.
/// A `Fixpoint` is given the context's variables that it carries, and a `Slice` that sees its
/// context those that occur in it.
void declareCorrelations(Node& root);

}  // namespace starql::algebra
