// A path as a finite automaton (Glushkov's), so that one recursion follows nested repetitions.
#pragma once

#include <set>
#include <vector>

#include "algebra/sparql/lowering.hpp"

namespace starql::algebra::lowering::sparql {

/// Its state is the step that was taken last.
struct Automaton {
    /// A part of the path that has no repetition.
    struct Step {
        const Tree* path = nullptr;
        bool backwards = false;
        std::set<std::size_t> after;  ///< The steps that it can follow.
    };

    /// How a part of the path begins and ends.
    struct Ends {
        std::set<std::size_t> first;
        std::set<std::size_t> last;
        bool mayBeEmpty = false;
    };

    std::vector<Step> steps;
    Ends ends;
};

Automaton automatonOf(const Tree& path, bool backwards, Allowance& allowance);

}  // namespace starql::algebra::lowering::sparql
