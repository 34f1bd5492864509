// Which kinds of values the variables of an unfolded script can take.
#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "algebra/script.hpp"

namespace starql::algebra {

/// A set of kinds of values. Empty for a state, and where there can be no value.
using Kinds = std::uint32_t;

namespace kind {

constexpr Kinds bigint = 1U << 0U;
constexpr Kinds wideInteger = 1U << 1U;
constexpr Kinds decimal = 1U << 2U;
constexpr Kinds floating = 1U << 3U;
constexpr Kinds boolean = 1U << 4U;
constexpr Kinds dateTime = 1U << 5U;
constexpr Kinds date = 1U << 6U;
constexpr Kinds duration = 1U << 7U;
constexpr Kinds otherText = 1U << 8U;
constexpr Kinds exact = bigint | wideInteger | decimal;

}  // namespace kind

/// The kinds of each variable that is bound so far.
using KindsByVariable = std::map<Variable, Kinds>;

Kinds kindsOf(Variable variable, const KindsByVariable& bindings);
Kinds kindsOf(const Expression& expression, const KindsByVariable& bindings);

using FilterVisitor = std::function<void(const Filter&, const KindsByVariable&)>;

/// The kinds of the last query's variables. `visit` sees each filter of the script in its context.
KindsByVariable inferKinds(const Script& script, const FilterVisitor& visit = {});

}  // namespace starql::algebra
