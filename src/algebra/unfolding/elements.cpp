#include "algebra/unfolding/elements.hpp"

#include <set>

#include "algebra/unfolding/selection.hpp"
#include "base/indexes.hpp"

namespace starql::algebra::unfolding {
namespace {

/// All rows of the stream's relation, if any of the branches reads it.
std::vector<Branch> wholeRelation(std::span<const Branch> branches) {
    for (const Branch& branch : branches) {
        Stamp stamp = branch.stamps.front();
        if (const auto column = ownTimeOf(branch, stamp)) {
            stamp.time = {sql::plainColumn({0, column->column}), stamp.time.type};
            Branch whole{.stamps = {std::move(stamp)}};
            addAlias(whole, *branch.aliases[column->table].table);
            return {std::move(whole)};
        }
    }
    return {};
}

}  // namespace

std::optional<sql::ColumnRef> ownTimeOf(const Branch& branch, const Stamp& stamp) {
    const auto column = stamp.time.column();
    if (!column) {
        return std::nullopt;
    }
    const sql::Table& table = *branch.aliases[column->table].table;
    const bool own = table.relation == stamp.stream->relation && !table.only &&
                     branch.columnAt(*column).name == stamp.stream->timeColumn;
    return own ? column : std::nullopt;
}

std::optional<Read> elementsOf(const Source& source, std::span<const Branch> branches) {
    if (!source.window.watchesElements()) {
        return std::nullopt;
    }
    const std::vector<sql::TimedRows> rows =
        source.window.numbered() ? timedRowsOf(wholeRelation(branches)) : timedRowsOf(branches);
    if (rows.empty()) {
        return std::nullopt;
    }
    std::set<std::string> mappings;
    for (const Branch& branch : branches) {
        for (const Alias& alias : branch.aliases) {
            mappings.insert(alias.mappings.begin(), alias.mappings.end());
        }
    }
    return Read{.sql = sql::timesBetweenParameters(rows),
                .stream = source.name,
                .mappings = {mappings.begin(), mappings.end()}};
}

sql::Ranking rankingOf(const Branch& branch, const Component& component, const Stamp& stamp) {
    const auto column = ownTimeOf(branch, stamp);
    if (!column) {
        throw Error(ErrorCode::Unsupported, "the elements of stream \"{}\" cannot be numbered",
                    stamp.stream->name)
            .detail(
                "Count windows and TUPLE_DRIVEN need mappings that read the stream's relation, "
                "alone or in inner joins, and keep its time.");
    }
    return {.item = indexOf(component, column->table),
            .orderColumn = stamp.stream->orderColumn,
            .unique = stamp.stream->holdsRdf};
}

}  // namespace starql::algebra::unfolding
