#include "engine/lars_scenario.hpp"

#include "algebra/cascade.hpp"

namespace starql::test::lars {
namespace {

using algebra::Node;
using sql::ColumnType;

/// Those of `columnNames`, then the order column.
constexpr std::array columnTypes{ColumnType::Text, ColumnType::Integer, ColumnType::Numeric,
                                 ColumnType::Integer};
constexpr std::array<std::string_view, 3> datatypes{rdf::xsd::string, rdf::xsd::integer,
                                                    rdf::xsd::decimal};

std::shared_ptr<const sql::Table> findTable(const sql::RelationName& name) {
    sql::Table table{.relation = name};
    for (std::size_t i = 0; i < columnNames.size(); ++i) {
        table.columns.push_back(
            {.name = std::string(columnNames.at(i)), .type = columnTypes.at(i)});
    }
    table.columns.push_back({.name = "seq", .type = columnTypes.back()});
    return std::make_shared<const sql::Table>(std::move(table));
}

/// A read has all the columns of the table that its SQL names.
void replaceTuples(Node& node, std::vector<algebra::Read>& reads) {
    for (Node& input : node.inputs) {
        replaceTuples(input, reads);
    }
    const auto* tuples = node.as<algebra::Tuples>();
    if (tuples == nullptr) {
        return;
    }
    const std::string& table = tuples->table->relation.name;
    algebra::Scan scan{.source = tuples->source,
                       .read = share(reads, {.sql = table,
                                             .columns = {columnTypes.begin(), columnTypes.end()},
                                             .stream = tuples->source ? table : ""}),
                       .state = tuples->state,
                       .present = tuples->columns};
    const auto output = [&](rdf::Variable variable, std::size_t column) {
        scan.outputs.push_back({variable, mapping::ownTerm(column)});
    };
    for (std::size_t i = 0; i < tuples->columns.size(); ++i) {
        output(tuples->variables[i], tuples->columns[i]);
    }
    if (tuples->order) {
        output(*tuples->order, columnNames.size());
    }
    node = {.operation = std::move(scan)};
}

}  // namespace

algebra::Script ProgramScenario::lower() const {
    algebra::Model model;
    for (const std::string_view stream : streamNames) {
        const std::string name(stream);
        model.streams.push_back({.name = name, .relation = {.name = name}, .orderColumn = "seq"});
    }
    Warnings warnings;
    return algebra::lowerScript(
        case_.program, {.model = model, .findTable = findTable, .live = mode_ == Mode::Live},
        warnings);
}

void ProgramScenario::unfold(algebra::Query& query, std::vector<algebra::Read>& reads) const {
    replaceTuples(query.root, reads);
}

std::vector<StoredRow> ProgramScenario::rowsOf(const algebra::Read& read, TimeRange range) const {
    std::vector<StoredRow> rows;
    for (const Row& row : case_.rows) {
        if (row.table != read.sql || row.time < range.first || row.time > range.last) {
            continue;
        }
        StoredRow stored{row.time, std::vector<std::optional<rdf::Term>>(columnTypes.size())};
        for (std::size_t i = 0; i < row.values.size(); ++i) {
            if (const std::optional<Constant>& value = row.values[i]) {
                stored.values[i] = rdf::literal(textOf(*value), datatypes.at(i));
            }
        }
        if (row.order) {
            stored.values.back() = rdf::literal(std::to_string(*row.order), rdf::xsd::integer);
        }
        rows.push_back(std::move(stored));
    }
    return rows;
}

std::vector<Scenario::Arrival> ProgramScenario::arrivals() const {
    std::vector<Arrival> all;
    for (const Row& row : case_.rows) {
        if (row.table != backgroundTable) {
            all.push_back({row.table, row.time});
        }
    }
    return all;
}

}  // namespace starql::test::lars
