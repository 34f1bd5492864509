#include "syntax/dialect_names.hpp"

#include <algorithm>
#include <array>

namespace starql::syntax {
namespace {

/// In the order of `Dialect`.
constexpr std::array<std::string_view, 7> names{"auto",    "starql", "sparql", "rspql",
                                                "csparql", "cqels",  "lars"};

}  // namespace

std::string_view nameOf(Dialect dialect) {
    return names.at(static_cast<std::size_t>(dialect));
}

std::optional<Dialect> dialectNamed(std::string_view name) {
    const auto* found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt
                                : std::optional(static_cast<Dialect>(found - names.begin()));
}

}  // namespace starql::syntax
