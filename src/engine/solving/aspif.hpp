// The numeric input format of clingo's solver. It never holds a term of the user's.
#pragma once

#include <string>

#include "engine/solving/propagation.hpp"

namespace starql::engine {

struct Aspif {
    std::pmr::string text;
    Propositions shown;  ///< Ascending. A model names each by its place here.
};

/// The part of a closed program that `verdicts` leave open. Its propositions are numbered anew, so
/// the text stays the same while only their terms or the rest of the program change.
Aspif writeAspif(const GroundProgram& program, const Verdicts& verdicts,
                 std::pmr::memory_resource* memory);

}  // namespace starql::engine
