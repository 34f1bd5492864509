#include "algebra/unfolding/early_distinct.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "algebra/unfolding/selection.hpp"
#include "algebra/unfolding/uniqueness.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::unfolding {
namespace {

/// An alias, with the conditions that are about it alone moved into a branch of their own.
struct Split {
    Branch own;
    Branch rest;
    sql::Key passed;  ///< The columns that the rest needs.
};

sql::Key columnsUsed(const Branch& branch, std::size_t alias) {
    std::set<std::size_t> used;
    forEachOperand(branch, [&](const Operand& operand) {
        for (const auto [table, column] : operand.expression.columns) {
            if (table == alias) {
                used.insert(column);
            }
        }
    });
    const std::vector<std::vector<sql::ColumnRef>> columns = branch.columnsBySlot();
    const std::vector<Slot>& slots = branch.aliases[alias].slots;
    for (std::size_t column = 0; column < slots.size(); ++column) {
        if (!branch.fixed.contains(slots[column]) &&
            std::ranges::any_of(columns[slots[column]],
                                [&](sql::ColumnRef other) { return other.table != alias; })) {
            used.insert(column);
        }
    }
    return {used.begin(), used.end()};
}

Split splitOff(const Branch& branch, std::size_t alias) {
    Split split{.own = {.aliases = {branch.aliases[alias]},
                        .slotCount = branch.slotCount,
                        .fixed = branch.fixed},
                .rest = branch};
    const auto move = [&](std::vector<Operand>& from, std::vector<Operand>& to, bool computedToo) {
        std::erase_if(from, [&](const Operand& operand) {
            const std::vector<std::size_t> aliases = operand.aliases();
            const bool own = std::ranges::count(aliases, alias) == std::ssize(aliases) &&
                             (computedToo || operand.column());
            if (own) {
                renumber(to.emplace_back(operand), [](std::size_t) { return 0; });
            }
            return own;
        });
    };
    move(split.rest.conditions, split.own.conditions, true);
    move(split.rest.present, split.own.present, false);
    split.passed = columnsUsed(split.rest, alias);
    return split;
}

bool canDistinguish(const Branch& branch, std::size_t alias) {
    const Split split = splitOff(branch, alias);
    bool possible =
        !split.passed.empty() && std::ranges::none_of(split.passed, [&](std::size_t column) {
            return branch.columnAt({alias, column}).equalityClass.empty();
        });
    // 2.5 and 2.50 are equal, and one term, but an expression can tell them apart.
    forEachOperand(split.rest, [&](const Operand& operand) {
        for (const sql::ColumnRef column : operand.expression.columns) {
            possible &= operand.column() || column.table != alias ||
                        branch.columnAt(column).type != sql::ColumnType::Numeric;
        }
    });
    return possible;
}

/// The subquery keeps the list of the table's columns, of which nothing refers to the others.
void distinguish(Branch& branch, std::size_t index, std::deque<sql::Table>& subqueries) {
    auto [own, rest, passed] = splitOff(branch, index);
    sql::Statement statement = statementOf(selectionOf(own, {0}));
    statement.distinct = true;
    Alias& alias = rest.aliases[index];
    for (std::size_t column = 0; column < alias.slots.size(); ++column) {
        if (std::ranges::count(passed, column) > 0) {
            statement.columns.push_back(fieldOf(own, {0}, {sql::plainColumn({0, column})}).sql);
        } else {
            alias.slots[column] = rest.slotCount++;
        }
    }
    sql::Table& subquery = subqueries.emplace_back(*alias.table);
    subquery.subquery = toString(statement);
    subquery.keys = {std::move(passed)};
    alias.table = &subquery;
    alias.declaredKeys.clear();
    branch = std::move(rest);
}

}  // namespace

void distinguishEarly(Branch& branch, std::span<const mapping::Stream> streams,
                      std::deque<sql::Table>& subqueries) {
    const std::vector<std::size_t> all =
        branch.aliases.size() > 1 ? repeatingAliases(branch) : std::vector<std::size_t>();
    if (all.size() < 2) {
        return;
    }
    for (Component repeating : partition(branch, streams)) {
        checkInterrupt();
        std::erase_if(repeating,
                      [&](std::size_t alias) { return std::ranges::count(all, alias) == 0; });
        // An index can serve the join only in a table that stays as it is. That is worth most in
        // one that no constant narrows.
        const auto isOpen = [&](std::size_t alias) {
            return std::ranges::none_of(branch.aliases[alias].slots,
                                        [&](Slot slot) { return branch.fixed.contains(slot); });
        };
        std::ranges::stable_partition(repeating, isOpen);
        if (std::erase_if(repeating,
                          [&](std::size_t alias) { return !canDistinguish(branch, alias); }) == 0 &&
            !repeating.empty()) {
            repeating.erase(repeating.begin());
        }
        for (const std::size_t alias : repeating) {
            distinguish(branch, alias, subqueries);
        }
    }
}

}  // namespace starql::algebra::unfolding
