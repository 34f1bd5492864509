#include "algebra/unfolding/selection.hpp"

#include <algorithm>

#include "base/indexes.hpp"
#include "base/interrupt.hpp"
#include "sql/print.hpp"

namespace starql::algebra::unfolding {
namespace {

bool includes(const Component& component, std::size_t alias) {
    return std::ranges::find(component, alias) != component.end();
}

std::string print(const Branch& branch, const Component& component, Operand operand) {
    std::vector<const sql::Table*> from;
    from.reserve(component.size());
    for (const std::size_t alias : component) {
        from.push_back(branch.aliases[alias].table);
    }
    renumber(operand, [&](std::size_t alias) {
        return static_cast<std::size_t>(std::ranges::find(component, alias) - component.begin());
    });
    return sql::toString(operand.expression, from);
}

/// Adds the conditions that slots stand for, and returns the slots that those keep from being null.
std::set<Slot> addSlotConditions(const Branch& branch, const Component& component,
                                 Selection& selection) {
    const auto text = [&](sql::ColumnRef column) {
        return print(branch, component, {plainColumn(column)});
    };
    std::set<Slot> compared;
    std::map<Slot, sql::ColumnRef> firstColumns;
    for (const std::size_t alias : component) {
        for (std::size_t index = 0; index < branch.aliases[alias].slots.size(); ++index) {
            const sql::ColumnRef column{alias, index};
            const Slot slot = branch.slotOf(column);
            const sql::ColumnRef first = firstColumns.try_emplace(slot, column).first->second;
            const auto constant = branch.fixed.find(slot);
            if (first != column) {
                auto& conditions =
                    first.table == alias ? selection.conditions : selection.rows.joins;
                conditions.push_back(sql::equals(text(first), text(column)));
                compared.insert(slot);
            } else if (constant != branch.fixed.end()) {
                selection.conditions.push_back(sql::equals(text(column), constant->second));
                compared.insert(slot);
            }
        }
    }
    return compared;
}

void addConditions(const Branch& branch, const Component& component, Selection& selection) {
    for (const Operand& condition : branch.conditions) {
        const auto [lowest, highest] = std::ranges::minmax(condition.aliases());
        if (includes(component, lowest)) {
            (lowest == highest ? selection.conditions : selection.rows.joins)
                .push_back(print(branch, component, condition));
        }
    }
    const std::set<Slot> compared = addSlotConditions(branch, component, selection);
    for (const Operand& operand : branch.present) {
        const auto column = operand.column();
        const bool implied = column && (branch.columnAt(*column).notNull ||
                                        compared.contains(branch.slotOf(*column)));
        if (!implied && includes(component, operand.aliases().front())) {
            selection.present.push_back(fieldOf(branch, component, operand));
        }
    }
}

/// Whether any operand needs the alias, other than to keep its columns from being null.
bool isUsed(const Branch& branch, std::size_t alias) {
    const auto names = [&](const Operand& operand) { return includes(operand.aliases(), alias); };
    std::ptrdiff_t uses = 0;
    forEachOperand(branch, [&](const Operand& operand) { uses += names(operand) ? 1 : 0; });
    return uses > std::ranges::count_if(branch.present, [&](const Operand& operand) {
               return operand.column() && names(operand);
           });
}

/// The one column by which the alias is joined, if a constant key picks its row and no value of
/// that row is used.
std::optional<sql::ColumnRef> lookedUpColumn(const Branch& branch, std::size_t alias) {
    const std::vector<Slot>& slots = branch.aliases[alias].slots;
    const auto isFixed = [&](std::size_t column) { return branch.fixed.contains(slots[column]); };
    const auto picksRow = [&](const sql::Key& key) { return std::ranges::all_of(key, isFixed); };
    if (isUsed(branch, alias) ||
        std::ranges::none_of(branch.aliases[alias].table->keys, picksRow)) {
        return std::nullopt;
    }
    const std::vector<std::vector<sql::ColumnRef>> columns = branch.columnsBySlot();
    std::vector<sql::ColumnRef> joined;
    for (std::size_t column = 0; column < slots.size(); ++column) {
        if (!isFixed(column) && columns[slots[column]].size() > 1) {
            joined.push_back({alias, column});
        }
    }
    return joined.size() == 1 ? std::optional(joined.front()) : std::nullopt;
}

}  // namespace

Selection selectionOf(const Branch& branch, const Component& component) {
    Selection selection;
    for (const std::size_t alias : component) {
        const Alias& each = branch.aliases[alias];
        selection.rows.from.push_back(sql::fromItem(*each.table, selection.rows.from.size()));
        for (const std::string_view name : each.mappings) {
            selection.mappings.emplace(name);
        }
    }
    if (const Stamp* stamp = stampOf(branch, component)) {
        selection.rows.stream = stamp->stream->name;
        selection.rows.time = {print(branch, component, stamp->time), stamp->time.type,
                               stamp->stream->timeZone, stamp->stream->timeUnit};
    }
    addConditions(branch, component, selection);
    if (std::ranges::any_of(branch.conditions, [&](const Operand& condition) {
            return condition.expression.mayFail && includes(component, condition.aliases().front());
        })) {
        selection.rows.guarded = selection.conditions;
    }
    return selection;
}

sql::Statement statementOf(const Selection& selection) {
    sql::Statement statement{.from = selection.rows.from, .where = selection.rows.joins};
    statement.where.insert(statement.where.end(), selection.conditions.begin(),
                           selection.conditions.end());
    const std::string conditions = sql::conjunction(statement.where);
    for (const Field& field : selection.present) {
        const bool guarded = field.computed && !conditions.empty();
        statement.where.push_back(
            sql::isNotNull(guarded ? sql::onlyIf(conditions, field.sql) : field.sql));
    }
    return statement;
}

Field fieldOf(const Branch& branch, const Component& component, const Operand& operand) {
    const auto column = operand.column();
    return {print(branch, component, operand), operand.type, !column,
            column ? !branch.columnAt(*column).equalityClass.empty()
                   : operand.type == sql::ColumnType::Integer};
}

std::vector<sql::TimedRows> timedRowsOf(std::span<const Branch> branches) {
    std::vector<sql::TimedRows> inputs;
    for (const Branch& branch : branches) {
        checkInterrupt();
        const Selection selection = selectionOf(branch, indexesBelow(branch.aliases.size()));
        if (selection.rows.time) {
            inputs.push_back({statementOf(selection), *selection.rows.time});
        }
    }
    return inputs;
}

void inlineLookups(Branch& branch) {
    for (std::size_t alias = branch.aliases.size(); alias-- > 0;) {
        const auto column = lookedUpColumn(branch, alias);
        if (!column) {
            continue;
        }
        const Slot slot = branch.slotOf(*column);
        const auto stamp = std::ranges::find_if(branch.stamps, [&](const Stamp& each) {
            return std::ranges::count(branch.aliases[each.time.aliases().front()].slots, slot) > 0;
        });
        if (stamp == branch.stamps.end()) {
            continue;
        }
        sql::Statement lookup = statementOf(selectionOf(branch, {alias}));
        lookup.columns = {print(branch, {alias}, {plainColumn(*column)})};
        branch.fixed.emplace(slot, sql::scalar(lookup));
        std::erase_if(branch.present,
                      [&](const Operand& operand) { return includes(operand.aliases(), alias); });
        replaceAlias(branch, alias, stamp->time.aliases().front());
    }
}

}  // namespace starql::algebra::unfolding
