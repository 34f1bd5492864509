#include "algebra/rename.hpp"

#include <boost/pfr/core.hpp>

#include "base/archive.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra {
namespace {

/// Finds the variables by their type, so that no operation can be forgotten.
template <typename T>
void renameIn(T& part, const Renaming& renaming) {
    if constexpr (std::is_same_v<T, Variable>) {
        const auto found = renaming.find(part);
        part = found == renaming.end() ? part : found->second;
    } else if constexpr (detail::isInstanceOf<T, std::vector>) {
        for (auto& element : part) {
            checkInterrupt();
            renameIn(element, renaming);
        }
    } else if constexpr (detail::isInstanceOf<T, std::optional>) {
        if (part) {
            renameIn(*part, renaming);
        }
    } else if constexpr (detail::isInstanceOf<T, std::variant>) {
        std::visit([&](auto& alternative) { renameIn(alternative, renaming); }, part);
    } else if constexpr (std::is_aggregate_v<T>) {
        boost::pfr::for_each_field(part, [&](auto& field) { renameIn(field, renaming); });
    }
}

}  // namespace

void rename(Node& node, const Renaming& renaming) {
    if (!renaming.empty()) {
        renameIn(node, renaming);
    }
}

}  // namespace starql::algebra
