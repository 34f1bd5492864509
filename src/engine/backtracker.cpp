#include "engine/backtracker.hpp"

#include <array>
#include <set>

#include "algebra/variables.hpp"
#include "base/indexes.hpp"
#include "base/interrupt.hpp"
#include "base/overloaded.hpp"
#include "engine/accumulator.hpp"
#include "engine/integer_series.hpp"
#include "engine/row_mapper.hpp"
#include "engine/row_order.hpp"

namespace starql::engine {
namespace {

using algebra::Node;
using rdf::Variable;

/// Each conjunct in progress holds a few stack frames.
constexpr int maxDepth = 1000;

std::size_t indexOf(Variable variable) {
    return static_cast<std::size_t>(variable);
}

/// Of a node whose solutions are computed as a table.
bool seesContext(const Node& node) {
    const auto* slice = node.as<algebra::Slice>();
    const auto* fixpoint = node.as<algebra::Fixpoint>();
    return (slice != nullptr && slice->given) || (fixpoint != nullptr && !fixpoint->given.empty());
}

}  // namespace

Backtracker::Backtracker(std::size_t variables, ScanRows scanRows, std::function<Instant()> pulse,
                         TimeRange lifetime, TermPool& terms, std::pmr::memory_resource* memory)
    : scanRows_(std::move(scanRows)),
      pulse_(std::move(pulse)),
      lifetime_(lifetime),
      terms_(terms),
      memory_(memory),
      binding_(variables) {}

Rows Backtracker::solutions(const Node& node, const std::vector<Variable>& variables) {
    std::vector<Value> context = std::exchange(binding_, std::vector<Value>(binding_.size()));
    Rows rows = collect(node, variables);
    binding_ = std::move(context);
    return rows;
}

Rows Backtracker::collect(const Node& node, const std::vector<Variable>& variables) {
    Rows rows(variables.size(), memory_);
    collect(node, variables, rows);
    return rows;
}

void Backtracker::collect(const Node& node, const std::vector<Variable>& variables, Rows& rows) {
    solve(node, [&] {
        std::ranges::transform(variables, rows.append(1),
                               [&](Variable variable) { return binding_[indexOf(variable)]; });
        return true;
    });
}

bool Backtracker::solve(const Node& node, const Visit& visit) {
    const NestingGuard guard(depth_, "the query, for the reference evaluator,", maxDepth);
    return match(
        node.operation,
        [&](const algebra::Filter& filter) {
            const Value* row = binding_.data();
            return !evaluatorOf(filter.condition).holds(&row) || visit();
        },
        [&](const algebra::Bind& bind) { return solveBind(bind, visit); },
        [&](const algebra::Series& series) {
            return IntegerSeries(evaluate(series.first, binding_), evaluate(series.last, binding_))
                .forEach([&](const Value& number) {
                    return visitWith({&series.variable, 1}, {&number, 1}, visit);
                });
        },
        [&](const algebra::Join&) { return solveJoin(node.inputs, visit); },
        [&](const algebra::Union&) { return solveUnion(node, visit); },
        [&](const algebra::Absent&) {
            const bool none = solve(node.inputs.front(), [] { return false; });
            return !none || visit();
        },
        [&](const algebra::Distinct& distinct) {
            return solveDistinct(distinct, node.inputs.front(), visit);
        },
        [&](const algebra::Project&) { return solve(node.inputs.front(), visit); },
        [&](const algebra::Optional&) { return solveOptional(node.inputs.front(), visit); },
        [&](const algebra::Recursion&) { return solveRecursion(node, visit); },
        [&](const algebra::With& with) { return solveWith(with, node, visit); },
        [&](const algebra::Use& use) {
            return solveTable(definitions_.at(use.definition), use.variables, visit);
        },
        [&](const auto&) { return solveWhole(node, visit); });
}

bool Backtracker::solveBind(const algebra::Bind& bind, const Visit& visit) {
    const Value value = evaluate(bind.value, binding_);
    const Value& known = binding_[indexOf(bind.variable)];
    return (known.bound() && known != value) || visitWith({&bind.variable, 1}, {&value, 1}, visit);
}

bool Backtracker::solveJoin(std::span<const Node> inputs, const Visit& visit) {
    if (inputs.empty()) {
        return visit();
    }
    return solve(inputs.front(), [&] { return solveJoin(inputs.subspan(1), visit); });
}

bool Backtracker::solveDistinct(const algebra::Distinct& distinct, const Node& input,
                                const Visit& visit) {
    const Rows rows = collect(input, distinct.variables);
    const std::vector<std::size_t> columns = indexesBelow(rows.width());
    RowSet seen(rows.width(), memory_);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (seen.insert(rows[i], columns).fresh && !visitWith(distinct.variables, rows[i], visit)) {
            return false;
        }
    }
    return true;
}

bool Backtracker::solveOptional(const Node& input, const Visit& visit) {
    bool found = false;
    const bool more = solve(input, [&] {
        found = true;
        return visit();
    });
    return found ? more : visit();
}

bool Backtracker::solveWhole(const Node& node, const Visit& visit) {
    if (seesContext(node)) {
        Table table = tableOf(node);
        return solveTable(table, table.variables, visit);
    }
    auto known = tables_.find(&node);
    if (known == tables_.end()) {
        known = tables_.emplace(&node, tableOf(node)).first;
    }
    return solveTable(known->second, known->second.variables, visit);
}

bool Backtracker::solveTable(Table& table, std::span<const Variable> variables, const Visit& visit,
                             std::size_t first) {
    Places boundColumns;
    Places boundVariables;
    for (std::size_t column = 0; column < variables.size(); ++column) {
        if (const std::size_t variable = indexOf(variables[column]); binding_[variable].bound()) {
            boundColumns.push_back(column);
            boundVariables.push_back(variable);
        }
    }
    Index& index =
        table.indexes.try_emplace(boundColumns, boundColumns.size(), memory_).first->second;
    for (; index.size < table.rows.size(); ++index.size) {
        const Slot slot =
            index.keys.insert(table.rows[index.size], {boundColumns.data(), boundColumns.size()})
                .slot;
        index.members.resize(index.keys.slots());
        index.members[slot].push_back(index.size);
    }
    const Slot slot = index.keys.find(binding_, {boundVariables.data(), boundVariables.size()});
    if (slot == noSlot) {
        return true;
    }
    const auto& members = index.members[slot];
    return std::all_of(
        std::ranges::lower_bound(members, first), members.end(),
        [&](std::size_t row) { return visitWith(variables, table.rows[row], visit); });
}

/// The values agree with whatever is bound already.
bool Backtracker::visitWith(std::span<const Variable> variables, Row values, const Visit& visit) {
    checkInterrupt();
    boost::container::small_vector<Value, 8> before;
    for (std::size_t i = 0; i < variables.size(); ++i) {
        before.push_back(std::exchange(binding_[indexOf(variables[i])], values[i]));
    }
    const bool more = visit();
    for (std::size_t i = variables.size(); i-- > 0;) {
        binding_[indexOf(variables[i])] = std::move(before[i]);
    }
    return more;
}

Backtracker::Table Backtracker::tableOf(const Node& node) {
    return match(
        node.operation, [&](const algebra::Scan& each) { return scan(each); },
        [&](const algebra::Values& each) { return values(each); },
        [&](const algebra::States& each) { return states(each, node.inputs.front()); },
        [&](const algebra::Group& each) { return group(each, node.inputs.front()); },
        [&](const algebra::Slice& each) { return slice(each, node.inputs.front()); },
        [&](const algebra::Pulse& each) {
            Table now{{each.variable}, Rows(1, memory_)};
            *now.rows.append(1) = Value::instant(pulse_());
            return now;
        },
        [&](const algebra::Lifetime& each) {
            Table ends{{each.first, each.last}, Rows(2, memory_)};
            ends.rows.append(
                1, std::array{Value::instant(lifetime_.first), Value::instant(lifetime_.last)});
            return ends;
        },
        [&](const algebra::Fixpoint& each) { return fixpoint(each, node); },
        [](const auto&) -> Table {
            throw Error(ErrorCode::Internal, "a pattern was not unfolded");
        });
}

Backtracker::Table Backtracker::scan(const algebra::Scan& scan) {
    std::vector<Variable> variables;
    std::vector<mapping::TermMap> outputs;
    for (const algebra::ScanOutput& output : scan.outputs) {
        variables.push_back(output.variable);
        outputs.push_back(output.term);
    }
    if (scan.state) {
        variables.push_back(*scan.state);
    }
    Table table{variables, Rows(variables.size(), memory_)};
    RowMapper mapper(scan.present, scan.truths, outputs, terms_);
    const Rows& rows = scanRows_(scan);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        checkInterrupt();
        if (mapper.admits(rows[i])) {
            Value* solution = table.rows.append(1);
            mapper.map(rows[i], solution);
            if (scan.state) {
                solution[outputs.size()] = Value::state(rows.tag(i));
            }
        }
    }
    return table;
}

Backtracker::Table Backtracker::values(const algebra::Values& values) {
    Table table{values.variables, Rows(values.variables.size(), memory_)};
    for (const std::vector<rdf::Term>& row : values.rows) {
        checkInterrupt();
        std::ranges::transform(row, table.rows.append(1),
                               [&](const rdf::Term& term) { return terms_.fromTerm(term); });
    }
    return table;
}

Backtracker::Table Backtracker::states(const algebra::States& states, const Node& input) {
    const Rows facts = solutions(input, {states.state});
    std::pmr::set<Instant> times(memory_);
    for (std::size_t i = 0; i < facts.size(); ++i) {
        times.insert(facts[i][0].asTime());
    }
    std::vector<Variable> variables{states.state};
    if (states.position) {
        variables.push_back(*states.position);
    }
    Table table{variables, Rows(variables.size(), memory_)};
    for (const Instant time : times) {
        const std::array row{Value::state(time),
                             Value::integer(static_cast<std::int64_t>(table.rows.size()) + 1)};
        table.rows.append(1, Row(row).first(variables.size()));
    }
    return table;
}

Backtracker::Table Backtracker::slice(const algebra::Slice& slice, const Node& input) {
    std::vector<algebra::SortKey> order = totalOrderOf(slice);
    std::vector<Variable> variables;
    variables.reserve(order.size());
    for (algebra::SortKey& key : order) {
        variables.push_back(std::exchange(key.variable, static_cast<Variable>(variables.size())));
    }
    const Rows rows = sorted(slice.given ? collect(input, variables) : solutions(input, variables),
                             {order, &terms_}, memory_);
    const std::vector<std::size_t> all = indexesBelow(variables.size());
    const ColumnList own = ColumnList(all).last(slice.variables.size());
    std::vector<std::size_t> partition;
    partition.reserve(slice.partition.size());
    for (const Variable variable : slice.partition) {
        partition.push_back(starql::indexOf(variables, variable));
    }
    Table table{variables, Rows(variables.size(), memory_)};
    RowSet seen(own.size(), memory_);
    RowMap<std::int64_t> counts(partition.size(), memory_);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        checkInterrupt();
        if (slice.distinct && !seen.insert(rows[i], own).fresh) {
            continue;
        }
        const std::int64_t rank =
            ++counts.at(counts.insert(rows[i], partition).slot) - slice.offset;
        if (rank > 0 && rank <= slice.limit.value_or(rank)) {
            table.rows.append(1, rows[i]);
        }
    }
    return table;
}

Backtracker::Table Backtracker::group(const algebra::Group& group, const Node& input) {
    std::vector<Variable> all(binding_.size());
    std::ranges::generate(all, [next = 0U]() mutable { return static_cast<Variable>(next++); });
    const Rows rows = solutions(input, all);

    std::vector<std::size_t> keyColumns;
    std::ranges::transform(group.keys, std::back_inserter(keyColumns), indexOf);
    RowSet keys(keyColumns.size(), memory_);
    std::pmr::vector<std::pmr::vector<std::size_t>> members(group.keepsEmpty ? 1 : 0, memory_);
    if (group.keepsEmpty) {
        keys.insert({}, {});
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Slot slot = keys.insert(rows[i], keyColumns).slot;
        members.resize(keys.slots());
        members[slot].push_back(i);
    }

    Table table{group.keys, Rows(group.keys.size() + group.outputs.size(), memory_)};
    for (const algebra::GroupOutput& output : group.outputs) {
        table.variables.push_back(output.variable);
    }
    for (const Slot slot : keys) {
        Value* solution = std::ranges::copy(keys[slot], table.rows.append(1)).out;
        for (const algebra::GroupOutput& output : group.outputs) {
            *solution++ = aggregate(output.aggregate, rows, members[slot]);
        }
    }
    return table;
}

Value Backtracker::aggregate(const algebra::Aggregate& aggregate, const Rows& rows,
                             std::span<const std::size_t> members) {
    Accumulator accumulator(aggregate, false, terms_, memory_);
    std::vector<Value> arguments(aggregate.arguments.size());
    for (const std::size_t member : members) {
        checkInterrupt();
        std::ranges::transform(aggregate.arguments, arguments.begin(), [&](const auto& argument) {
            return evaluate(argument, rows[member]);
        });
        accumulator.add(arguments, 1);
    }
    return accumulator.result();
}

const Evaluator& Backtracker::evaluatorOf(const algebra::Expression& expression) {
    return evaluators_.try_emplace(&expression, expression, std::array{binding_.size()}, terms_)
        .first->second;
}

Value Backtracker::evaluate(const algebra::Expression& expression, Row binding) {
    const Value* row = binding.data();
    return evaluatorOf(expression).evaluate(&row);
}

}  // namespace starql::engine
