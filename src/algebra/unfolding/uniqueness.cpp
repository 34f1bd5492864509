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

std::vector<std::size_t> repeatingAliases(const Branch& branch) {
    std::set<Slot> known;
    const std::vector<std::vector<sql::ColumnRef>> columns = branch.columnsBySlot();
    for (Slot slot = 0; slot < branch.slotCount; ++slot) {
        if (columns[slot].size() > 1) {
            known.insert(slot);
        }
    }
    for (const Equation& equation : branch.equations) {
        for (const Operand& operand : equation.operands) {
            if (const auto column = operand.column()) {
                known.insert(branch.slotOf(*column));
            }
        }
    }
    std::vector<std::size_t> repeating;
    for (std::size_t alias = 0; alias < branch.aliases.size(); ++alias) {
        // The rows of a stream are joined by operators, which drop duplicates first.
        if (stampOf(branch, {alias}) == nullptr && !identifiesRows(branch, {alias}, known)) {
            repeating.push_back(alias);
        }
    }
    return repeating;
}

std::size_t mostRepeatingUses(const Branch& branch) {
    const std::vector<std::size_t> repeating = repeatingAliases(branch);
    std::ptrdiff_t most = 0;
    for (const std::size_t alias : repeating) {
        most = std::max(most, std::ranges::count_if(repeating, [&](std::size_t other) {
                            return sameRows(*branch.aliases[alias].table,
                                            *branch.aliases[other].table);
                        }));
    }
    return static_cast<std::size_t>(most);
}

}  // namespace starql::algebra::unfolding
