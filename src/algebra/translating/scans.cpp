#include "algebra/translating/scans.hpp"

#include <fmt/format.h>

#include "algebra/translating/terms.hpp"
#include "algebra/translating/times.hpp"

namespace starql::algebra::translating {

Relation Scans::scanned(const ScanStep& step, std::span<const std::string> names) {
    return step.read ? ofRead(step, {step.source, *step.read}, names)
                     : ofResults(step, query_->sources[step.source.value_or(0)], names);
}

const Scans::Rows& Scans::rowsOf(ReadUse use) {
    const auto [entry, fresh] = rows_.try_emplace(use);
    Rows& rows = entry->second;
    if (!fresh) {
        return rows;
    }
    const Read& read = plan_->reads[use.read];
    sql::Statement statement = read.rows;
    if (statement.columns.empty() && !read.time) {
        statement.columns = {std::string(always)};
    }
    while (rows.columns.size() < statement.columns.size()) {
        rows.columns.push_back(draft_->newColumn("c"));
    }
    if (!read.time || !use.source) {
        rows.name = draft_->define("read", draft_->target().rows(statement), rows.columns);
        return rows;
    }
    const TimeRange range =
        query_->timing.inputOf(query_->sources[*use.source].window, bounds_->evaluated);
    rows.time = draft_->newColumn("time");
    std::vector columns{rows.time};
    columns.insert(columns.end(), rows.columns.begin(), rows.columns.end());
    rows.name =
        draft_->define("read", draft_->target().timedRows({statement, *read.time}, range), columns);
    return rows;
}

Relation Scans::ofRead(const ScanStep& step, ReadUse use, std::span<const std::string> names) {
    const Read& read = plan_->reads[use.read];
    const Rows& rows = rowsOf(use);
    Select select(*draft_, std::vector{rows.name});
    for (const std::size_t column : step.present) {
        select.where(isKnown(rows.columns[column]));
    }
    for (const std::size_t column : step.truths) {
        select.where(rows.columns[column]);
    }
    const auto column = [&](std::size_t index) {
        return naturalTerm(draft_->target(), read.columns[index], rows.columns[index]);
    };
    try {
        return give(select, step, rows.time, column, names);
    } catch (const sql::Untranslatable& refusal) {
        throw refusal.in(read.mappings);
    }
}

Relation Scans::ofResults(const ScanStep& step, const Source& source,
                          std::span<const std::string> names) {
    const Relation& rows = results_[source.query.value_or(0)];
    const TimeRange range = query_->timing.inputOf(source.window, bounds_->evaluated);
    Select select(*draft_, rows);
    select.where(fmt::format("{} BETWEEN {} AND {}", rows.oldest(), range.first, range.last));
    return give(
        select, step, rows.oldest(), [&](std::size_t index) { return rows.columns[index]; }, names);
}

Relation Scans::give(Select& select, const ScanStep& step, const std::string& time,
                     const std::function<Value(std::size_t)>& column,
                     std::span<const std::string> names) const {
    Row times;
    Row columns;
    if (step.source) {
        const std::string lagged = shifted(time, query_->sources[*step.source].window.lag);
        const std::optional<Grid>& buckets = query_->timing.buckets;
        times.assign(2, select.add(timeAt(lagged), "time"));
        columns.push_back(
            select.add(timeAt(buckets ? floorOn(*buckets, lagged) : lagged), "state"));
    }
    for (const mapping::TermMap& output : step.outputs) {
        columns.push_back(
            select.add(mappedTerm(draft_->target(), output, column), names[columns.size()]));
    }
    return select.give("scan", times, columns);
}

}  // namespace starql::algebra::translating
