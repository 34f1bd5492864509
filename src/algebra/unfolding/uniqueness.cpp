#include "algebra/unfolding/uniqueness.hpp"

#include <algorithm>

#include "base/interrupt.hpp"

namespace starql::algebra::unfolding {

// A key whose columns are known gives the row of its table, and so all its other columns.
bool identifiesRows(const Branch& branch, const Component& component, std::set<Slot> known) {
    const auto settle = [&](std::size_t index) {
        const Alias& alias = branch.aliases[index];
        const auto isKnown = [&](const sql::Key& key) {
            return std::ranges::all_of(key, [&](std::size_t column) {
                return known.contains(alias.slots[column]) ||
                       branch.fixed.contains(alias.slots[column]);
            });
        };
        // The key of a join holds only while the join is whole.
        const auto isKnownDeclared = [&](const DeclaredKey& key) {
            return (key.source->tables.size() == 1 || component.size() == branch.aliases.size()) &&
                   isKnown(key.columns);
        };
        const bool settled = std::ranges::any_of(alias.table->keys, isKnown) ||
                             std::ranges::any_of(alias.declaredKeys, isKnownDeclared);
        if (settled) {
            known.insert(alias.slots.begin(), alias.slots.end());
        }
        return settled;
    };
    Component open = component;
    while (std::erase_if(open, settle) > 0) {
        checkInterrupt();
    }
    return open.empty();
}

}  // namespace starql::algebra::unfolding
