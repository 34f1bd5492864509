// From the ground program of each pulse to its answer streams. algebra/atom_rows.hpp describes the
// rows of both.
#pragma once

#include <memory>

#include "algebra/script.hpp"
#include "engine/database.hpp"
#include "engine/workspace.hpp"

namespace starql::engine {

/// The width of the answer streams of ground programs whose rows have `groundWidth` columns.
constexpr std::size_t solvedWidth(std::size_t groundWidth) {
    return 1 + groundWidth / 2;
}

/// The answer streams of a pulse are numbered in the order of the sorted propositions that they
/// show. Throws 38000 at once if clingo is missing, although it only runs where there is a choice.
std::unique_ptr<Cursor> solved(std::unique_ptr<Cursor> programs, std::size_t groundWidth,
                               algebra::Answers answers, Workspace& workspace);

}  // namespace starql::engine
