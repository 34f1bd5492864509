#include "algebra/unfolding/reads.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>

#include "base/interrupt.hpp"
#include "sql/print.hpp"

namespace starql::algebra::unfolding {
namespace {

/// PostgreSQL allows 1664, and a scan adds its own to those that the statement has.
constexpr std::size_t maxSharedColumns = 800;

struct Reader {
    Scan* scan = nullptr;
    const Selection* selection = nullptr;
};

using Conditions = std::vector<std::string>;

void collectReaders(Node& node, std::span<const Selection> selections,
                    std::map<RowSource, std::vector<Reader>>& readers) {
    checkInterrupt();
    if (auto* scan = node.as<Scan>(); scan != nullptr && scan->read) {
        const Selection& selection = selections[*scan->read];
        readers[selection.rows].push_back({scan, &selection});
    }
    for (Node& input : node.inputs) {
        collectReaders(input, selections, readers);
    }
}

/// All but that a computed value be present, which the scan tests: it might fail in other rows.
Conditions conditionsOf(const Selection& selection) {
    Conditions conditions = selection.conditions;
    for (const Field& field : selection.present) {
        if (!field.computed) {
            conditions.push_back(sql::isNotNull(field.sql));
        }
    }
    std::ranges::copy(selection.prefilters, std::back_inserter(conditions));
    return conditions;
}

bool includes(const Conditions& conditions, const std::string& condition) {
    return std::ranges::find(conditions, condition) != conditions.end();
}

Conditions commonConditions(std::span<const Reader> readers) {
    Conditions common = conditionsOf(*readers.front().selection);
    for (const Reader& reader : readers) {
        const Conditions own = conditionsOf(*reader.selection);
        std::erase_if(common, [&](const std::string& each) { return !includes(own, each); });
    }
    return common;
}

class SharedStatement {
public:
    SharedStatement(const RowSource& rows, Conditions common)
        : rows_(&rows), common_(std::move(common)) {}

    [[nodiscard]] bool full() const { return columns_.size() >= maxSharedColumns; }

    /// Gives the scan its guards and points its terms at the statement's columns.
    void serve(const Selection& selection, Scan& scan) {
        const std::string guard = sql::conjunction(particular(selection.conditions));
        if (!guard.empty()) {
            scan.truths.push_back(columnFor(
                {.sql = guard, .type = sql::ColumnType::Boolean, .hasEquality = true}, {}));
        }
        for (const Field& field : selection.present) {
            if (!includes(common_, sql::isNotNull(field.sql))) {
                scan.present.push_back(columnFor(field, guard));
            }
        }
        for (ScanOutput& output : scan.outputs) {
            for (std::size_t& column : output.term.columns) {
                column = columnFor(selection.fields[column], guard);
            }
        }
        alternatives_.insert(sql::conjunction(particular(conditionsOf(selection))));
        distinct_ = distinct_ && selection.repeats;
        prefiltered_ = prefiltered_ || !selection.prefilters.empty();
        mappings_.insert(selection.mappings.begin(), selection.mappings.end());
    }

    [[nodiscard]] Read read() const {
        sql::Statement statement{.columns = columns_, .from = rows_->from, .where = rows_->joins};
        const std::string unfiltered =
            prefiltered_ && rows_->time ? toString(sql::betweenParameters(statement, *rows_->time))
                                        : "";
        statement.where.insert(statement.where.end(), common_.begin(), common_.end());
        if (!alternatives_.contains("")) {
            statement.where.push_back(
                sql::disjunction(Conditions(alternatives_.begin(), alternatives_.end())));
        }
        // Static rows without columns can only show that there are some.
        statement.firstRowOnly = !rows_->time && statement.columns.empty();
        statement.distinct = distinct_ && !statement.firstRowOnly;
        Read read{.columns = types_,
                  .stream = rows_->stream,
                  .mappings = {mappings_.begin(), mappings_.end()},
                  .unfilteredSql = unfiltered,
                  .rows = statement,
                  .time = rows_->time};
        if (rows_->time && rows_->ranking) {
            statement =
                sql::rankedBetweenParameters(std::move(statement), *rows_->time, *rows_->ranking);
            read.columns.push_back(sql::ColumnType::Integer);
        } else if (rows_->time) {
            statement = sql::betweenParameters(std::move(statement), *rows_->time);
        }
        read.sql = toString(statement);
        return read;
    }

private:
    [[nodiscard]] Conditions particular(Conditions conditions) const {
        std::erase_if(conditions, [&](const std::string& each) { return includes(common_, each); });
        return conditions;
    }

    std::size_t columnFor(const Field& field, std::string_view guard) {
        const std::string text =
            field.computed && !guard.empty() ? sql::onlyIf(guard, field.sql) : field.sql;
        // The same text may be read both as a string and as the spelling of a term.
        std::size_t index = 0;
        while (index < columns_.size() &&
               (columns_[index] != text || types_[index] != field.type)) {
            ++index;
        }
        if (index == columns_.size()) {
            columns_.push_back(text);
            types_.push_back(field.type);
            distinct_ = distinct_ && field.hasEquality;
        }
        return index;
    }

    const RowSource* rows_;
    Conditions common_;
    std::vector<std::string> columns_;
    std::vector<sql::ColumnType> types_;
    std::set<std::string> alternatives_;  ///< What each scan adds to `common_`.
    std::set<std::string> mappings_;
    bool prefiltered_ = false;
    bool distinct_ = true;  ///< The database can spare every scan its duplicates.
};

/// Serves as many of the readers as one statement can, and returns their number.
std::size_t share(std::span<const Reader> readers, std::vector<Read>& reads) {
    SharedStatement statement(readers.front().selection->rows, commonConditions(readers));
    std::size_t served = 0;
    for (; served < readers.size() && !statement.full(); ++served) {
        checkInterrupt();
        statement.serve(*readers[served].selection, *readers[served].scan);
    }
    const std::size_t read = intern(statement.read(), reads);
    for (const Reader& reader : readers.first(served)) {
        reader.scan->read = read;
    }
    return served;
}

}  // namespace

std::size_t intern(Read read, std::vector<Read>& reads) {
    const auto same = std::ranges::find_if(reads, [&](const Read& other) {
        return other.sql == read.sql && other.columns == read.columns &&
               other.stream == read.stream;
    });
    if (same == reads.end()) {
        reads.push_back(std::move(read));
        return reads.size() - 1;
    }
    std::set<std::string> mappings(same->mappings.begin(), same->mappings.end());
    mappings.insert(read.mappings.begin(), read.mappings.end());
    same->mappings.assign(mappings.begin(), mappings.end());
    return static_cast<std::size_t>(same - reads.begin());
}

void shareReads(Node& root, std::span<const Selection> selections, std::vector<Read>& reads) {
    std::map<RowSource, std::vector<Reader>> readersByRows;
    collectReaders(root, selections, readersByRows);
    for (const auto& entry : readersByRows) {
        for (std::span<const Reader> rest = entry.second; !rest.empty();) {
            rest = rest.subspan(share(rest, reads));
        }
    }
}

}  // namespace starql::algebra::unfolding
