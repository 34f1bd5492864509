#pragma once

#include <utility>
#include <variant>

namespace starql {

template <typename... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};

/// Calls the case that fits the variant's alternative; a missing case does not compile.
template <typename Variant, typename... Cases>
decltype(auto) match(Variant&& variant, Cases... cases) {
    return std::visit(Overloaded<Cases...>{std::move(cases)...}, std::forward<Variant>(variant));
}

}  // namespace starql
