#include "engine/static_tables.hpp"

namespace starql::engine {

StaticTables::StaticTables(const algebra::QueryPlan& plan, std::size_t batchRows)
    : plan_(plan), batchRows_(batchRows), whole_(plan.steps.size(), !plan.timing.once) {
    for (std::size_t i = plan.steps.size(); i-- > 0;) {
        const algebra::Step& step = plan.steps[i];
        const auto* join = std::get_if<algebra::JoinStep>(&step.kind);
        for (const std::size_t input : step.inputs) {
            const bool lookedUp = join != nullptr && input == step.inputs.back();
            whole_[input] = whole_[input] || whole_[i] || lookedUp ||
                            std::holds_alternative<algebra::FixpointStep>(step.kind);
        }
    }
}

const Rows* StaticTables::find(Key read) const {
    const auto found = tables_.find(read);
    return found != tables_.end() ? &found->second.rows : nullptr;
}

const Rows& StaticTables::add(Key read, std::unique_ptr<Cursor> cursor, std::size_t width,
                              std::pmr::memory_resource* memory) {
    Table& table =
        tables_.emplace(read, Table{std::move(cursor), memory, Rows(width, memory)}).first->second;
    fill(table, hasScanAmong(read, whole_));
    return table.rows;
}

bool StaticTables::continues() const {
    return std::ranges::any_of(tables_,
                               [](const auto& entry) { return entry.second.cursor != nullptr; });
}

void StaticTables::next(const std::vector<bool>& satisfied) {
    empty_ = !continues();
    std::vector<bool> wanted(satisfied.size());
    wanted.back() = true;
    for (std::size_t i = wanted.size(); i-- > 0;) {
        for (const std::size_t input : plan_.steps[i].inputs) {
            wanted[input] = wanted[input] || (wanted[i] && !satisfied[i]);
        }
    }
    for (auto& [read, table] : tables_) {
        if (table.cursor && hasScanAmong(read, wanted)) {
            table.rows.clear();
            fill(table, false);
        } else {
            table.cursor.reset();
            table.rows = Rows(table.rows.width(), table.memory);
        }
    }
}

bool StaticTables::hasScanAmong(Key read, const std::vector<bool>& steps) const {
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const auto* scan = std::get_if<algebra::ScanStep>(&plan_.steps[i].kind);
        if (steps[i] && scan != nullptr && !scan->source && scan->read == read) {
            return true;
        }
    }
    return false;
}

void StaticTables::fill(Table& table, bool whole) const {
    if (whole) {
        readAll(*table.cursor, table.rows, batchRows_);
    }
    if (whole || table.cursor->fetch(table.rows, batchRows_) == endOfTime) {
        table.cursor.reset();
    }
}

}  // namespace starql::engine
