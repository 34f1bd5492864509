#pragma once

#include <vector>

#include "engine/rows.hpp"
#include "engine/term_builder.hpp"

namespace starql::engine {

/// Turns the columns of a read into the terms of a scan.
class RowMapper {
public:
    RowMapper(ColumnList present, ColumnList truths, const std::vector<mapping::TermMap>& outputs,
              TermPool& terms)
        : present_(present), truths_(truths) {
        builders_.reserve(outputs.size());
        for (const mapping::TermMap& output : outputs) {
            builders_.emplace_back(output, terms);
        }
    }

    [[nodiscard]] bool admitsAll() const { return present_.empty() && truths_.empty(); }
    [[nodiscard]] bool admits(Row row) const {
        return std::ranges::all_of(present_, [&](std::size_t at) { return row[at].bound(); }) &&
               std::ranges::all_of(truths_, [&](std::size_t at) { return row[at].isTrue(); });
    }

    void map(Row row, Value* terms) {
        for (TermBuilder& builder : builders_) {
            *terms++ = builder.build(row.data());
        }
    }

    /// The same for each row, into the columns from `first` on.
    void map(RowsToRead rows, RowsToFill terms, std::size_t first) {
        if (rows.size == 0) {
            return;
        }
        for (TermBuilder& builder : builders_) {
            builder.build(rows, terms.values + first++, terms.width);
        }
    }

private:
    ColumnList present_;
    ColumnList truths_;
    std::vector<TermBuilder> builders_;
};

}  // namespace starql::engine
