#include "algebra/unfolding/tuples.hpp"

#include <algorithm>
#include <deque>
#include <string_view>
#include <utility>

namespace starql::algebra::unfolding {
namespace {

Operand columnAt(const sql::Table& table, std::size_t column) {
    return {sql::plainColumn({0, column}), table.columns[column].type};
}

Operand columnNamed(const sql::Table& table, const std::string& name, std::string_view role,
                    const mapping::Stream& stream) {
    const auto column = std::ranges::find(table.columns, name, &sql::Column::name);
    if (column == table.columns.end()) {
        throw Error(ErrorCode::UndefinedColumn, R"({} column "{}" of stream "{}" does not exist)",
                    role, name, stream.name);
    }
    return columnAt(table, static_cast<std::size_t>(column - table.columns.begin()));
}

/// It counts as computed, so that a key on the column is not trusted to tell nulls apart.
Operand orderOf(const Branch& branch) {
    const mapping::Stream* stream = branch.stamps.empty() ? nullptr : branch.stamps.front().stream;
    if (stream == nullptr || stream->orderColumn.empty()) {
        return {{.fixed = {"NULL::bigint"}}, sql::ColumnType::Integer, {0}};
    }
    Operand order =
        columnNamed(*branch.aliases.front().table, stream->orderColumn, "order", *stream);
    order.expression.fixed = {"COALESCE(", ")"};
    return order;
}

}  // namespace

Branch rowsOf(const sql::Table& table, std::size_t source, const ScanContext& context) {
    const mapping::Stream& stream = streamNamed(context.streams, context.sources[source].name);
    Branch branch{
        .stamps = {{source, &stream, columnNamed(table, stream.timeColumn, "time", stream)}}};
    addAlias(branch, table);
    return branch;
}

Node scansOf(const Tuples& tuples, ScanContext& context) {
    const sql::Table& table = *tuples.table;
    Branch branch;
    if (tuples.source) {
        branch = rowsOf(table, *tuples.source, context);
    } else {
        addAlias(branch, table);
    }
    Interface interface;
    interface.state = tuples.state;
    std::deque<mapping::TermShape> shapes;
    const auto bind = [&](Variable variable, Operand operand) {
        const mapping::TermShape& natural =
            shapes.emplace_back(mapping::ownTerm(0), std::vector{operand.type});
        branch.equations.push_back({variable, &natural, {std::move(operand)}});
        interface.names[variable] = {variable};
    };
    for (std::size_t i = 0; i < tuples.columns.size(); ++i) {
        branch.present.push_back(columnAt(table, tuples.columns[i]));
        bind(tuples.variables[i], branch.present.back());
    }
    if (tuples.order) {
        bind(*tuples.order, orderOf(branch));
    }
    return scansOf(std::move(branch), interface, context).node;
}

}  // namespace starql::algebra::unfolding
