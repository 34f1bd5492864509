// Tuple windows, as slices of the stream atoms of all predicates.
#pragma once

#include "algebra/lars/body.hpp"

namespace starql::algebra::lowering::lars {

/// A stream atom of any predicate. Atoms are ordered by these variables, as they are listed.
struct StreamAtom {
    explicit StreamAtom(Lowering& lowering);

    [[nodiscard]] std::vector<Variable> all() const;

    Variable point;
    Variable order;
    Variable predicate;               ///< Its number.
    std::vector<Variable> arguments;  ///< Those past its arity are unbound.
};

/// Adds the stream atoms that a view has within `reach`, each once. Under a tuple window it may add
/// those beyond `reach` too.
void addStreamAtoms(const View& view, Reach reach, const StreamAtom& atom, Body& body);

enum class Side : bool { Back, Forward };

/// The point of the last atom that a window without partitions counts on one side. The variable is
/// unbound if there are too few.
Variable farthestPointOf(const Cut& cut, Side side, Body& body);

}  // namespace starql::algebra::lowering::lars
