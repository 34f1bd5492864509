#include "algebra/translating/draft.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "algebra/translating/lexical.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::translating {
namespace {

constexpr std::size_t maxStatementBytes = std::size_t{64} << 20;
constexpr std::size_t maxStemBytes = 20;
/// The time to plan a chain of WITH queries grows much faster than its length.
constexpr std::size_t maxMergedRelations = 64;

/// Spark has no SELECT of nothing.
constexpr std::string_view placeholder = "true";

std::string plainStem(std::string_view text) {
    std::string stem;
    for (const char byte : text) {
        if ((byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
            (byte >= '0' && byte <= '9' && !stem.empty())) {
            stem += byte;
        }
    }
    return stem.empty() ? "v" : stem.substr(0, maxStemBytes);
}

/// The column of `alias.column`, or else the text itself.
std::string_view withoutAlias(std::string_view sql) {
    return sql.substr(sql.find('.') + 1);
}

}  // namespace

Value timeAt(std::string sql) {
    return boundTo(Family::State, std::move(sql));
}

/// Rows of values as rows of one list of SQL columns.
struct Draft::Alignment {
    Row values;
    std::vector<std::string> columns;
    std::vector<std::vector<std::string>> rows;
};

std::string Draft::newColumn(std::string_view stem) {
    const std::string plain = plainStem(stem);
    return stems_.emplace(fmt::format("{}_{}", plain, stems_.size() + 1), plain).first->first;
}

const std::string* Draft::stemOf(std::string_view column) const {
    const auto found = stems_.find(column);
    return found == stems_.end() ? nullptr : &found->second;
}

std::string Draft::define(std::string_view stem, const std::string& query,
                          const std::vector<std::string>& columns) {
    checkInterrupt();
    // The prefix keeps it from hiding a table, which Spark may know by its bare name.
    std::string name = fmt::format("starql_{}_{}", stem, ++relations_);
    text_ += fmt::format("{}{}{} AS {}(\n  {})", text_.empty() ? "WITH " : ",\n", name,
                         columns.empty() ? "" : fmt::format(" ({})", fmt::join(columns, ", ")),
                         relations_ % maxMergedRelations == 0 ? target_->barrier : "", query);
    if (text_.size() > maxStatementBytes) {
        throw Error(ErrorCode::LimitExceeded, "translation is longer than {} MB",
                    maxStatementBytes >> 20U);
    }
    return name;
}

Draft::Alignment Draft::align(const std::vector<Row>& rows) {
    Alignment result{.rows = std::vector<std::vector<std::string>>(rows.size())};
    std::map<std::vector<std::string>, std::string> columnsByCells;
    for (std::size_t place = 0; place < rows.front().size(); ++place) {
        Row values;
        std::ranges::transform(rows, std::back_inserter(values),
                               [&](const Row& row) { return row[place]; });
        alignIris(*target_, values);
        Value& united = result.values.emplace_back();
        united.bound = std::ranges::all_of(values, &Value::bound);
        for (const Value& value : values) {
            united.parts.insert(value.parts.begin(), value.parts.end());
        }
        for (auto& [type, sql] : united.parts) {
            std::vector<std::string> cells;
            for (const Value& value : values) {
                checkInterrupt();
                const auto part = value.parts.find(type);
                cells.push_back(part != value.parts.end() ? part->second
                                                          : converted(*target_, type, "NULL"));
            }
            std::string& column = columnsByCells[cells];
            if (column.empty()) {
                const std::string* stem = stemOf(sql);
                column = result.columns.emplace_back(newColumn(stem != nullptr ? *stem : ""));
                for (std::size_t row = 0; row < rows.size(); ++row) {
                    result.rows[row].push_back(std::move(cells[row]));
                }
            }
            sql = column;
        }
    }
    if (result.columns.empty()) {
        result.columns = {newColumn("")};
        std::ranges::fill(result.rows, std::vector{std::string(placeholder)});
    }
    return result;
}

Relation Draft::unite(std::string_view stem, const std::vector<Relation>& inputs) {
    std::vector<Row> rows;
    std::ranges::transform(inputs, std::back_inserter(rows),
                           [](const Relation& input) { return input.times + input.columns; });
    Alignment aligned = align(rows);
    std::vector<std::string> selects;
    selects.reserve(inputs.size());
    for (const Relation& input : inputs) {
        selects.push_back(sql::toString(
            {.columns = std::move(aligned.rows[selects.size()]), .from = {input.name}}));
    }
    const auto columns = aligned.values.begin() + std::ssize(inputs.front().times);
    return {define(stem, fmt::to_string(fmt::join(selects, "\n  UNION ALL ")), aligned.columns),
            {aligned.values.begin(), columns},
            {columns, aligned.values.end()}};
}

Relation Draft::table(const std::vector<Row>& rows, std::size_t width) {
    if (rows.empty()) {
        return Select(*this, std::vector<std::string>())
            .where(std::string(never))
            .give("values", {}, Row(width));
    }
    const Alignment aligned = align(rows);
    std::vector<std::string> tuples;
    tuples.reserve(rows.size());
    for (const std::vector<std::string>& cells : aligned.rows) {
        tuples.push_back(fmt::format("({})", fmt::join(cells, ", ")));
    }
    return {define("values", fmt::format("VALUES {}", fmt::join(tuples, ",\n  ")), aligned.columns),
            {},
            aligned.values};
}

std::string Draft::finish(const sql::Statement& answer) const {
    return fmt::format("{}\n{}", text_, toString(answer));
}

std::string Select::add(const std::string& sql, std::string_view stem) {
    std::string& column = columns_[sql];
    if (column.empty()) {
        const std::string* known = draft_->stemOf(withoutAlias(sql));
        column = draft_->stemOf(sql) != nullptr
                     ? sql
                     : draft_->newColumn(known != nullptr ? *known : stem);
        statement_.columns.push_back(column == sql ? sql : fmt::format("{} AS {}", sql, column));
        columns_.emplace(column, column);
    }
    return column;
}

Value Select::add(Value value, std::string_view stem) {
    for (auto& [type, sql] : value.parts) {
        sql = add(sql, stem);
    }
    return value;
}

Row Select::add(Row row) {
    for (Value& value : row) {
        checkInterrupt();
        value = add(std::move(value));
    }
    return row;
}

Select& Select::where(const std::string& condition) {
    if (condition != always) {
        statement_.where.push_back(condition);
    }
    return *this;
}

Select& Select::distinct() {
    statement_.distinct = true;
    return *this;
}

Select& Select::groupBy(const Row& keys) {
    statement_.groupBy = partsOf(keys);
    return *this;
}

Relation Select::give(std::string_view stem, const Row& times, const Row& columns) {
    Relation result{.times = add(times), .columns = add(columns)};
    if (statement_.columns.empty()) {
        add(std::string(placeholder));
    }
    result.name = draft_->define(stem, toString(statement_));
    return result;
}

std::string over(const Row& partition, std::string_view order) {
    std::vector<std::string> clauses;
    if (const std::vector<std::string> keys = partsOf(partition); !keys.empty()) {
        clauses.push_back(fmt::format("PARTITION BY {}", fmt::join(keys, ", ")));
    }
    if (!order.empty()) {
        clauses.push_back(fmt::format("ORDER BY {}", order));
    }
    return fmt::format(" OVER ({})", fmt::join(clauses, " "));
}

}  // namespace starql::algebra::translating
