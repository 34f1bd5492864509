#include "algebra/unfolding/partition.hpp"

#include <algorithm>
#include <tuple>

#include "base/indexes.hpp"

namespace starql::algebra::unfolding {
namespace {

constexpr double maxRowsReadWhole = 100'000;

std::size_t anchorOf(const Stamp& stamp) {
    return stamp.time.aliases().front();
}

/// A partition of the aliases. At first it unites only those that no algebra can join: the aliases
/// of one condition, computed value or term.
class Groups {
public:
    explicit Groups(const Branch& branch)
        : branch_(&branch), labels_(indexesBelow(branch.aliases.size())) {
        forEachOperand(branch, [&](const Operand& operand) { unite(operand.aliases()); });
        for (const Equation& equation : branch.equations) {
            uniteOperands(equation.operands);
        }
        for (const ValueTest& test : branch.valueTests) {
            uniteOperands(test.operands);
        }
    }

    void uniteOperands(std::span<const Operand> operands) {
        for (const Operand& operand : operands) {
            unite({operands.front().aliases().front(), operand.aliases().front()});
        }
    }

    void unite(const std::vector<std::size_t>& aliases) {
        for (const std::size_t alias : aliases) {
            const std::size_t gone = labels_[alias];
            const std::size_t kept = labels_[aliases.front()];
            std::ranges::replace(labels_, gone, kept);
        }
    }

    [[nodiscard]] Component groupOf(std::size_t alias) const {
        Component group;
        for (std::size_t other = 0; other < labels_.size(); ++other) {
            if (labels_[other] == labels_[alias]) {
                group.push_back(other);
            }
        }
        return group;
    }

    [[nodiscard]] std::ptrdiff_t stampsWith(std::size_t alias) const {
        return std::ranges::count_if(branch_->stamps, [&](const Stamp& stamp) {
            return labels_[anchorOf(stamp)] == labels_[alias];
        });
    }

    /// The aliases of `columns` that are in the group of a stamp, or those that are not.
    [[nodiscard]] std::vector<std::size_t> among(std::span<const sql::ColumnRef> columns,
                                                 bool temporal) const {
        std::vector<std::size_t> aliases;
        for (const sql::ColumnRef& column : columns) {
            if ((stampsWith(column.table) > 0) == temporal) {
                aliases.push_back(column.table);
            }
        }
        return aliases;
    }

private:
    const Branch* branch_;
    std::vector<std::size_t> labels_;
};

/// The relation of a stream grows without bound, whatever its size is now.
bool isLarge(const sql::Table& table, std::span<const mapping::Stream> streams) {
    return table.estimatedRows.value_or(0) > maxRowsReadWhole ||
           std::ranges::find(streams, table.relation, &mapping::Stream::relation) != streams.end();
}

Groups groupsOf(const Branch& branch, std::span<const mapping::Stream> streams) {
    std::vector<std::vector<sql::ColumnRef>> joins = branch.columnsBySlot();
    std::erase_if(joins, [&](const std::vector<sql::ColumnRef>& columns) {
        return columns.size() < 2 || branch.fixed.contains(branch.slotOf(columns.front()));
    });
    Groups groups(branch);
    for (const auto& columns : joins) {
        groups.unite(groups.among(columns, false));
    }
    const auto large = [&](std::size_t alias) {
        return isLarge(*branch.aliases[alias].table, streams);
    };
    for (const auto& columns : joins) {
        const std::vector<std::size_t> timeless = groups.among(columns, false);
        const std::vector<std::size_t> temporal = groups.among(columns, true);
        if (!timeless.empty() && !temporal.empty() &&
            std::ranges::any_of(groups.groupOf(timeless.front()), large)) {
            groups.unite({temporal.front(), timeless.front()});
        }
    }
    return groups;
}

}  // namespace

bool separable(const Branch& branch) {
    const Groups groups(branch);
    return std::ranges::all_of(
        branch.stamps, [&](const Stamp& stamp) { return groups.stampsWith(anchorOf(stamp)) == 1; });
}

std::vector<Component> partition(const Branch& branch, std::span<const mapping::Stream> streams) {
    const Groups groups = groupsOf(branch, streams);
    std::vector<Component> components;
    components.reserve(branch.stamps.size());
    for (const Stamp& stamp : branch.stamps) {
        components.push_back(groups.groupOf(anchorOf(stamp)));
    }
    for (std::size_t alias = 0; alias < branch.aliases.size(); ++alias) {
        if (groups.stampsWith(alias) == 0 && groups.groupOf(alias).front() == alias) {
            components.push_back(groups.groupOf(alias));
        }
    }
    // A fixed order lets equal joins print alike, and so share a read.
    for (Component& component : components) {
        std::ranges::stable_sort(component, {}, [&](std::size_t alias) {
            const sql::Table& table = *branch.aliases[alias].table;
            return std::tie(table.relation, table.subquery);
        });
    }
    return components;
}

const Stamp* stampOf(const Branch& branch, const Component& component) {
    const auto stamp = std::ranges::find_first_of(branch.stamps, component, {}, anchorOf);
    return stamp == branch.stamps.end() ? nullptr : &*stamp;
}

}  // namespace starql::algebra::unfolding
