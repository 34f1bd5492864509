// One way in which triple patterns can be matched: a conjunctive query over the mapped tables.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "algebra/node.hpp"
#include "mapping/inference.hpp"
#include "mapping/stated_triples.hpp"
#include "mapping/stream.hpp"
#include "sql/select.hpp"

namespace starql::algebra::unfolding {

/// Columns that must be equal share a slot.
using Slot = std::size_t;

/// A key that holds among the rows of one source, and perhaps not in the whole table.
struct DeclaredKey {
    const sql::Select* source = nullptr;
    std::size_t table = 0;  ///< Of that source.
    sql::Key columns;
};

/// One use of a table. In a branch, `sql::ColumnRef::table` indexes these.
struct Alias {
    const sql::Table* table = nullptr;
    std::vector<Slot> slots;  ///< One for each column.
    std::vector<DeclaredKey> declaredKeys;
    std::set<std::string_view> mappings;
};

/// A column, a computed value or a condition.
struct Operand {
    sql::Expression expression;
    sql::ColumnType type = sql::ColumnType::Boolean;
    /// Aliases that must be in its statement even if it names none of their columns. A computed
    /// value has all those of its source, whose joins may be what keeps it from failing.
    std::vector<std::size_t> scope;

    [[nodiscard]] std::optional<sql::ColumnRef> column() const { return asColumn(expression); }
    /// Those of its columns and of its scope; at least one.
    [[nodiscard]] std::vector<std::size_t> aliases() const;
};

/// The term that a shape makes from the operands must be the argument.
struct Equation {
    rdf::Argument argument;
    const mapping::TermShape* shape = nullptr;
    std::vector<Operand> operands;
};

/// The term that a shape makes from the operands must be a value in the range.
struct ValueTest {
    ontology::DataRange range;
    const mapping::TermShape* shape = nullptr;
    std::vector<Operand> operands;
};

/// A time that must lie in the window of a source.
struct Stamp {
    std::size_t source = 0;
    const mapping::Stream* stream = nullptr;
    Operand time;
};

/// The triples of an earlier query that have the given arguments in the given places.
struct Constructed {
    std::size_t source = 0;
    std::vector<std::pair<std::size_t, rdf::Argument>> places;
    bool objectIsIndividual = false;
    ontology::DataRange datatypes;  ///< As in `mapping::Premise`.
};

/// A conjunct that needs no SQL. Branches share them and compare them by address.
using Facts = std::variant<Values, Constructed>;

struct Branch {
    std::vector<Alias> aliases;
    std::size_t slotCount = 0;
    std::map<Slot, std::string> fixed;  ///< The SQL constant that a slot equals.
    std::vector<Operand> conditions;
    /// What must not be null, including every nullable column that is equated or fixed.
    std::vector<Operand> present;
    std::vector<Stamp> stamps;
    std::vector<Equation> equations;
    std::vector<ValueTest> valueTests;  ///< The engine does these.
    std::map<Variable, rdf::Term> constants;
    std::vector<std::shared_ptr<const Facts>> facts;
    /// The source of an RDF stream's mapping, if the branch has a row of one. It never has two.
    const sql::Select* triples = nullptr;

    [[nodiscard]] const sql::Column& columnAt(sql::ColumnRef column) const {
        return aliases[column.table].table->columns[column.column];
    }
    [[nodiscard]] Slot slotOf(sql::ColumnRef column) const {
        return aliases[column.table].slots[column.column];
    }
    /// The columns of each slot.
    [[nodiscard]] std::vector<std::vector<sql::ColumnRef>> columnsBySlot() const;

    /// Whether the two are equal in every solution.
    [[nodiscard]] bool agree(sql::ColumnRef left, sql::ColumnRef right) const;
    [[nodiscard]] bool agree(const Operand& left, const Operand& right) const;
};

/// Calls `visit` with each operand of a branch, which may be const.
template <typename AnyBranch, typename Visit>
void forEachOperand(AnyBranch& branch, Visit visit) {
    for (auto* operands : {&branch.conditions, &branch.present}) {
        for (auto& operand : *operands) {
            visit(operand);
        }
    }
    for (auto& stamp : branch.stamps) {
        visit(stamp.time);
    }
    for (auto& test : branch.valueTests) {
        for (auto& operand : test.operands) {
            visit(operand);
        }
    }
    for (auto& equation : branch.equations) {
        for (auto& operand : equation.operands) {
            visit(operand);
        }
    }
}

/// Gives each alias of the operand the number that `newNumber` returns for it.
template <typename NewNumber>
void renumber(Operand& operand, NewNumber newNumber) {
    for (sql::ColumnRef& column : operand.expression.columns) {
        column.table = newNumber(column.table);
    }
    for (std::size_t& alias : operand.scope) {
        alias = newNumber(alias);
    }
}

/// Throws 42704 if there is none.
const mapping::Stream& streamNamed(std::span<const mapping::Stream> streams,
                                   const std::string& name);

bool sameRows(const sql::Table& left, const sql::Table& right);

/// Adds a use of the table whose columns are in new slots.
Alias& addAlias(Branch& branch, const sql::Table& table);

/// The index of the column that each of the key's columns references. None if `parent` is another
/// table, or may lack a row that the key promises.
std::optional<sql::Key> referencedColumns(const sql::ForeignKey& key, const sql::Table& parent);

/// The rows that yield a triple, without any equation.
Branch rowsOf(const mapping::MappedTriple& triple);

/// The output of the source of a branch that `rowsOf` made.
Operand outputOf(const sql::Select& source, std::size_t output);

/// In a branch that `rowsOf` made of an RDF stream: leaves out the rows whose object is a literal
/// or a class.
void requireIndividualObject(Branch& branch, const mapping::Premise& premise);

// Each function below that returns a truth value returns false if it finds that the branch has no
// solutions, and then leaves it in no particular state.

[[nodiscard]] bool requireConstant(Branch& branch, const rdf::Argument& argument,
                                   const rdf::Term& constant);

[[nodiscard]] bool equateSlots(Branch& branch, Slot kept, Slot gone);

/// Turns equations into conditions on columns wherever that is exact, and drops repetitions.
[[nodiscard]] bool decompose(Branch& branch);

/// The conjunction, decomposed.
std::optional<Branch> conjoin(Branch left, Branch right);

/// Whatever referred to alias `gone` comes to refer to `heir`. Later aliases move up by one.
void replaceAlias(Branch& branch, std::size_t gone, std::size_t heir);

}  // namespace starql::algebra::unfolding
