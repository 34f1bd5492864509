// What follows from a ground program without any search.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/solving/ground_program.hpp"

namespace starql::engine {

enum class Verdict : std::uint8_t {
    False,  ///< In every stable model.
    Open,
    True,  ///< Likewise.
};

/// By proposition.
using Verdicts = std::pmr::vector<Verdict>;

/// The well-founded model of a closed program, or as much of it as a few rounds of the alternating
/// fixpoint find. Constraints play no part. The head of a rule whose body is true is true.
Verdicts propagate(const GroundProgram& program, std::pmr::memory_resource* memory);

}  // namespace starql::engine
