// From the trees of all notations of LARS to the plain one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "syntax/lars_program.hpp"
#include "syntax/tree.hpp"

namespace starql::syntax::lars {

/// The names and arities that a program defines.
using Predicates = std::set<std::pair<std::string, std::size_t>>;

/// Of a `Number` without a decimal point. Throws 22003 if it has more than 64 bits.
std::int64_t integerOf(const Tree& number);

Length lengthOf(const Tree& amount);

/// Of a formula or a `Body`. Each atom stays one, whatever its name.
Formula formulaOf(const Tree& tree);

/// Makes comparisons of those atoms that are Ticker's built-ins and not among `defined`.
void resolveBuiltIns(Formula& formula, const Predicates& defined);

}  // namespace starql::syntax::lars
