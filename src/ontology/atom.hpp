// Triple patterns as the rewriter holds them.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "base/interrupt.hpp"

namespace starql::ontology {

/// A variable or a constant of a pattern, by number.
using Node = std::uint32_t;
constexpr Node noNode = std::numeric_limits<Node>::max();

/// `name(subject, object)`, or `name(subject)` of a class. It does not own the name.
struct Atom {
    Node subject = noNode;
    Node object = noNode;
    std::string_view name;

    [[nodiscard]] bool isClass() const { return object == noNode; }
    [[nodiscard]] bool mentions(Node node) const { return subject == node || object == node; }
    /// A class atom gives its subject twice.
    [[nodiscard]] std::array<Node, 2> nodes() const {
        return {subject, isClass() ? subject : object};
    }
    auto operator<=>(const Atom&) const = default;
};

using Atoms = std::vector<Atom>;

/// Removes from `atoms`, and returns, the one at `index` and all that are connected to it through
/// nodes for which `links` holds. That atom comes first.
template <typename Links>
Atoms takeConnected(Atoms& atoms, std::size_t index, Links links) {
    Atoms group{atoms[index]};
    atoms.erase(atoms.begin() + static_cast<std::ptrdiff_t>(index));
    for (std::size_t next = 0; next < group.size(); ++next) {
        checkInterrupt();
        for (const Node node : group[next].nodes()) {
            if (links(node)) {
                std::erase_if(atoms, [&](const Atom& atom) {
                    if (atom.mentions(node)) {
                        group.push_back(atom);
                    }
                    return atom.mentions(node);
                });
            }
        }
    }
    return group;
}

}  // namespace starql::ontology
