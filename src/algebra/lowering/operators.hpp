// The parts of expressions that the query languages have in common.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "algebra/expression.hpp"
#include "algebra/library.hpp"
#include "base/characters.hpp"
#include "syntax/tokens.hpp"
#include "syntax/tree.hpp"

namespace starql::algebra::lowering {

/// In any case.
template <typename T, std::size_t Size>
std::optional<T> lookUp(const std::pair<std::string_view, T> (&table)[Size],
                        std::string_view name) {
    const auto* found = std::ranges::find_if(
        table, [name](const auto& entry) { return equalsIgnoringCase(entry.first, name); });
    return found == std::end(table) ? std::nullopt : std::optional(found->second);
}

/// Of an `Operator` of arithmetic or comparison.
Function functionOf(const syntax::Tree& symbol);

/// Moves its operands, which a braced list would copy.
Expression binary(Function function, Expression left, Expression right);

Expression integer(std::string_view digits);
Expression text(std::string_view characters);
Expression truth(bool value);

/// Throws 42601 unless a `Call` is given as many arguments as are wanted.
void checkArity(const syntax::Tree& call, std::size_t given, Arity wanted);
inline void checkArity(const syntax::Tree& call, std::size_t given, std::size_t wanted) {
    checkArity(call, given, Arity{wanted});
}

/// Throws 54000 for too many levels. Each operator of a chain such as `a + b + c` adds one.
void checkDepth(std::size_t depth, Span span);

}  // namespace starql::algebra::lowering
