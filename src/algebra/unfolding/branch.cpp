#include "algebra/unfolding/branch.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/indexes.hpp"
#include "base/interrupt.hpp"
#include "rdf/vocabulary.hpp"
#include "sql/constant.hpp"
#include "sql/print.hpp"

namespace starql::algebra::unfolding {
namespace {

enum class Outcome : std::uint8_t { Impossible, Decomposed, Kept };

template <typename Item>
void append(std::vector<Item>& items, std::vector<Item>& more) {
    std::ranges::move(more, std::back_inserter(items));
}

/// Keeps the first of each kind, in order.
template <typename Item, typename Same>
void dropRepetitions(std::vector<Item>& items, Same same) {
    std::vector<Item> kept;
    for (Item& item : items) {
        if (std::ranges::none_of(kept, [&](const Item& other) { return same(item, other); })) {
            kept.push_back(std::move(item));
        }
    }
    items = std::move(kept);
}

std::vector<std::size_t> allAliases(const sql::Select& source) {
    return indexesBelow(std::max<std::size_t>(source.tables.size(), 1));
}

/// Only a key whose outputs are columns of one table can identify that table's rows.
void declareKey(Branch& branch, const sql::Select& source, const sql::Key& outputs) {
    std::set<std::size_t> tables;
    sql::Key columns;
    for (const std::size_t output : outputs) {
        const auto column = asColumn(source.outputs[output].value);
        if (!column) {
            return;
        }
        tables.insert(column->table);
        columns.push_back(column->column);
    }
    if (tables.size() == 1) {
        const std::size_t table = *tables.begin();
        branch.aliases[table].declaredKeys.push_back({&source, table, std::move(columns)});
    }
}

void requirePresent(Branch& branch, sql::ColumnRef column) {
    if (!branch.columnAt(column).notNull) {
        branch.present.push_back({plainColumn(column), branch.columnAt(column).type});
    }
}

bool fixSlot(Branch& branch, Slot slot, const std::string& constant) {
    return branch.fixed.try_emplace(slot, constant).first->second == constant;
}

Outcome decomposeConstant(Branch& branch, const Equation& equation, const rdf::Term& constant) {
    if (!equation.shape->injective()) {
        return equation.shape->admits(constant) ? Outcome::Kept : Outcome::Impossible;
    }
    const auto values = equation.shape->valuesOf(constant);
    if (!values) {
        return Outcome::Impossible;
    }
    Outcome outcome = Outcome::Decomposed;
    for (std::size_t i = 0; i < values->size(); ++i) {
        const auto column = equation.operands[i].column();
        if (!column || !takesConstants(branch.columnAt(*column))) {
            outcome = Outcome::Kept;
        } else if (const auto text = constantFor(branch.columnAt(*column), (*values)[i]);
                   !text || !fixSlot(branch, branch.slotOf(*column), *text)) {
            return Outcome::Impossible;
        }
    }
    return outcome;
}

/// Makes `second` redundant, given `first`, if conditions on columns can.
Outcome decomposePair(Branch& branch, const Equation& first, const Equation& second) {
    if (*first.shape != *second.shape) {
        return first.shape->overlaps(*second.shape) ? Outcome::Kept : Outcome::Impossible;
    }
    Outcome outcome = Outcome::Decomposed;
    for (std::size_t i = 0; i < first.operands.size(); ++i) {
        if (branch.agree(first.operands[i], second.operands[i])) {
            continue;
        }
        const auto left = first.operands[i].column();
        const auto right = second.operands[i].column();
        if (!left || !right || !first.shape->injective() ||
            branch.columnAt(*left).equalityClass.empty() ||
            branch.columnAt(*left).equalityClass != branch.columnAt(*right).equalityClass) {
            outcome = Outcome::Kept;
        } else if (!equateSlots(branch, branch.slotOf(*left), branch.slotOf(*right))) {
            return Outcome::Impossible;
        }
    }
    return outcome;
}

Outcome decomposeEquation(Branch& branch, Equation& equation, std::span<const Equation> earlier) {
    if (const auto* variable = std::get_if<Variable>(&equation.argument)) {
        if (const auto known = branch.constants.find(*variable); known != branch.constants.end()) {
            equation.argument = known->second;
        }
    }
    const auto* constant = std::get_if<rdf::Term>(&equation.argument);
    Outcome outcome =
        constant == nullptr ? Outcome::Kept : decomposeConstant(branch, equation, *constant);
    for (const Equation& other : earlier) {
        if (outcome == Outcome::Kept && other.argument == equation.argument) {
            outcome = decomposePair(branch, other, equation);
        }
    }
    return outcome;
}

/// False only if the rest of the branch rules out every row.
bool mayMatch(const Branch& branch, const Values& values) {
    const auto fits = [&](Variable variable, const rdf::Term& term) {
        const auto known = branch.constants.find(variable);
        return (known == branch.constants.end() || known->second == term) &&
               std::ranges::all_of(branch.equations, [&](const Equation& equation) {
                   return equation.argument != rdf::Argument(variable) ||
                          equation.shape->admits(term);
               });
    };
    return std::ranges::any_of(values.rows, [&](const std::vector<rdf::Term>& row) {
        checkInterrupt();
        return std::ranges::equal(values.variables, row, fits);
    });
}

}  // namespace

std::vector<std::size_t> Operand::aliases() const {
    std::vector<std::size_t> all = scope;
    for (const sql::ColumnRef& each : expression.columns) {
        all.push_back(each.table);
    }
    return all;
}

std::vector<std::vector<sql::ColumnRef>> Branch::columnsBySlot() const {
    std::vector<std::vector<sql::ColumnRef>> columns(slotCount);
    for (std::size_t alias = 0; alias < aliases.size(); ++alias) {
        for (std::size_t column = 0; column < aliases[alias].slots.size(); ++column) {
            columns[aliases[alias].slots[column]].push_back({alias, column});
        }
    }
    return columns;
}

bool Branch::agree(sql::ColumnRef left, sql::ColumnRef right) const {
    if (slotOf(left) == slotOf(right)) {
        return true;
    }
    const auto first = fixed.find(slotOf(left));
    const auto second = fixed.find(slotOf(right));
    return first != fixed.end() && second != fixed.end() && first->second == second->second;
}

bool Branch::agree(const Operand& left, const Operand& right) const {
    const auto first = left.column();
    const auto second = right.column();
    return first && second ? agree(*first, *second) : left.expression == right.expression;
}

const mapping::Stream& streamNamed(std::span<const mapping::Stream> streams,
                                   const std::string& name) {
    const auto stream = std::ranges::find(streams, name, &mapping::Stream::name);
    if (stream == streams.end()) {
        throw Error(ErrorCode::UndefinedObject, "stream \"{}\" does not exist", name);
    }
    return *stream;
}

bool sameRows(const sql::Table& left, const sql::Table& right) {
    return &left == &right || (left.relation == right.relation && left.only == right.only &&
                               left.subquery == right.subquery);
}

Alias& addAlias(Branch& branch, const sql::Table& table) {
    Alias alias{.table = &table, .slots = std::vector<Slot>(table.columns.size())};
    std::iota(alias.slots.begin(), alias.slots.end(), branch.slotCount);
    branch.slotCount += alias.slots.size();
    return branch.aliases.emplace_back(std::move(alias));
}

std::optional<sql::Key> referencedColumns(const sql::ForeignKey& key, const sql::Table& parent) {
    // With ONLY, a partitioned parent is empty.
    if (parent.relation != key.parent || parent.rowSecurity || parent.only) {
        return std::nullopt;
    }
    sql::Key columns;
    for (const std::string& name : key.parentColumns) {
        const auto named = std::ranges::find(parent.columns, name, &sql::Column::name);
        if (named == parent.columns.end()) {
            return std::nullopt;
        }
        columns.push_back(static_cast<std::size_t>(named - parent.columns.begin()));
    }
    return columns;
}

Operand outputOf(const sql::Select& source, std::size_t output) {
    const auto& [column, value] = source.outputs[output];
    return {value, column.type, asColumn(value) ? std::vector<std::size_t>{} : allAliases(source)};
}

Branch rowsOf(const mapping::MappedTriple& triple) {
    static const sql::Table oneRow{.subquery = "SELECT"};
    const sql::Select& source = triple.mapping->source;
    Branch branch{.triples = triple.mapping->ofRdfStream ? &source : nullptr};
    for (const std::size_t alias : allAliases(source)) {
        addAlias(branch, source.tables.empty() ? oneRow : *source.tables[alias])
            .mappings.insert(triple.mapping->name);
    }
    for (const sql::Key& key : source.declaredKeys) {
        declareKey(branch, source, key);
    }
    for (const auto& [left, right] : source.equalities) {
        requirePresent(branch, left);
        requirePresent(branch, right);
        std::ignore = equateSlots(branch, branch.slotOf(left), branch.slotOf(right));
    }
    for (const sql::Expression& condition : source.conditions) {
        branch.conditions.push_back({.expression = condition});
        if (condition.columns.empty()) {
            branch.conditions.back().scope = {0};
        }
    }
    for (const std::size_t output : triple.outputs) {
        if (const auto column = asColumn(source.outputs[output].value)) {
            requirePresent(branch, *column);
        } else if (!source.outputs[output].column.notNull) {
            branch.present.push_back(outputOf(source, output));
        }
    }
    return branch;
}

void requireIndividualObject(Branch& branch, const mapping::Premise& premise) {
    const auto require = [&](std::size_t place, const std::string& test) {
        branch.conditions.push_back({.expression = branch.triples->outputs[place].value});
        branch.conditions.back().expression.fixed.back() += test;
    };
    require(mapping::objectPlace, R"( NOT LIKE '"%')");
    if (!premise.predicate || mapping::isType(*premise.predicate)) {
        require(mapping::predicatePlace, " <> " + sql::quoteString(toString(rdf::iri(rdf::type))));
    }
}

bool requireConstant(Branch& branch, const rdf::Argument& argument, const rdf::Term& constant) {
    if (const auto* variable = std::get_if<Variable>(&argument)) {
        return branch.constants.try_emplace(*variable, constant).first->second == constant;
    }
    return std::get<rdf::Term>(argument) == constant;
}

bool equateSlots(Branch& branch, Slot kept, Slot gone) {
    for (Alias& alias : branch.aliases) {
        std::ranges::replace(alias.slots, gone, kept);
    }
    const auto constant = branch.fixed.extract(gone);
    return constant.empty() || fixSlot(branch, kept, constant.mapped());
}

bool decompose(Branch& branch) {
    std::vector<Equation> kept;
    for (Equation& equation : std::exchange(branch.equations, {})) {
        checkInterrupt();
        const Outcome outcome = decomposeEquation(branch, equation, kept);
        if (outcome == Outcome::Impossible) {
            return false;
        }
        if (outcome == Outcome::Kept) {
            kept.push_back(std::move(equation));
        }
    }
    branch.equations = std::move(kept);

    const auto sameText = [](const Operand& left, const Operand& right) {
        return left.expression == right.expression;
    };
    dropRepetitions(branch.conditions, sameText);
    dropRepetitions(branch.present, sameText);
    dropRepetitions(branch.stamps, [&](const Stamp& left, const Stamp& right) {
        return left.source == right.source && sameText(left.time, right.time);
    });
    return true;
}

std::optional<Branch> conjoin(Branch left, Branch right) {
    for (const auto& [variable, constant] : right.constants) {
        if (!requireConstant(left, variable, constant)) {
            return std::nullopt;
        }
    }
    forEachOperand(right, [&](Operand& operand) {
        renumber(operand, [&](std::size_t alias) { return alias + left.aliases.size(); });
    });
    for (Alias& alias : right.aliases) {
        for (Slot& slot : alias.slots) {
            slot += left.slotCount;
        }
    }
    for (auto& [slot, constant] : right.fixed) {
        left.fixed.emplace(slot + left.slotCount, std::move(constant));
    }
    left.slotCount += right.slotCount;
    left.triples = left.triples != nullptr ? left.triples : right.triples;
    append(left.aliases, right.aliases);
    append(left.conditions, right.conditions);
    append(left.present, right.present);
    append(left.stamps, right.stamps);
    append(left.equations, right.equations);
    append(left.valueTests, right.valueTests);
    append(left.facts, right.facts);

    const auto possible = [&](const std::shared_ptr<const Facts>& facts) {
        const auto* values = std::get_if<Values>(facts.get());
        return values == nullptr || mayMatch(left, *values);
    };
    if (!decompose(left) || !std::ranges::all_of(left.facts, possible)) {
        return std::nullopt;
    }
    return left;
}

void replaceAlias(Branch& branch, std::size_t gone, std::size_t heir) {
    branch.aliases[heir].mappings.merge(branch.aliases[gone].mappings);
    branch.aliases.erase(branch.aliases.begin() + static_cast<std::ptrdiff_t>(gone));
    forEachOperand(branch, [&](Operand& operand) {
        renumber(operand, [&](std::size_t alias) {
            const std::size_t successor = alias == gone ? heir : alias;
            return successor > gone ? successor - 1 : successor;
        });
    });
}

}  // namespace starql::algebra::unfolding
