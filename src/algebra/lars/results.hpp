// The last query of a program, whose rows algebra/atom_rows.hpp describes.
#pragma once

#include "algebra/lars/body.hpp"
#include "algebra/lars/grounding.hpp"

namespace starql::algebra::lowering::lars {

/// The columns of an atom, from its predicate on. `values` are its arguments, after its point if
/// the predicate is dated.
std::vector<Expression> shownAs(const Predicate& predicate, std::vector<Expression> values);

/// Adds the atoms of a derived predicate, and gives them as they are shown.
std::vector<Expression> addAllAtoms(const Predicate& predicate, Body& body);

/// Each adds the query to the script, and gives its index. This one needs all predicates defined,
/// and none undecided.
std::size_t addOnlyAnswer(const Program& program, Lowering lowering);
std::size_t addSolvedAnswers(const Program& program, GroundProgram ground, Lowering lowering);

}  // namespace starql::algebra::lowering::lars
