// Replaces patterns by scans of the mapped tables.
#pragma once

#include "algebra/lowering/context.hpp"
#include "algebra/script.hpp"

namespace starql::algebra {

enum class Optimisation : bool { Off, On };

using TableFinder = decltype(LoweringContext::findTable);

/// Rewrites and unfolds every `Pattern` and `Tuples`, gives every `States` its input, and fills in
/// the script's reads, extents and rewritings. What replaces a pattern binds its outputs and state,
/// and needs nothing from its context. Warns, with the pattern's span, of names that nothing can
/// supply. With optimisation, a pattern may lack solutions that the filters around it would reject.
/// `findTable` gives the relations of streams, whose rows make the extent of a `Timeline`.
void unfold(Script& script, const Model& model, Warnings& warnings,
            Optimisation optimisation = Optimisation::Off, const TableFinder& findTable = {});

}  // namespace starql::algebra
