// The ground program of each pulse, as a query. See algebra/atom_rows.hpp.
#pragma once

#include "algebra/lars/lowering.hpp"

namespace starql::algebra::lowering::lars {

struct GroundProgram {
    std::size_t query = 0;
    std::size_t width = 0;  ///< Of a proposition.
};

/// All predicates must be defined. Adds the query to the script.
GroundProgram ground(const Program& program, Lowering lowering);

}  // namespace starql::algebra::lowering::lars
