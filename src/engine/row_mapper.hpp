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

    [[nodiscard]] bool admits(Row row) const {
        return std::ranges::all_of(present_, [&](std::size_t at) { return row[at].bound(); }) &&
               std::ranges::all_of(truths_, [&](std::size_t at) { return row[at].isTrue(); });
    }

    void map(Row row, Value* terms) {
        for (TermBuilder& builder : builders_) {
            *terms++ = builder.build(row.data());
        }
    }

private:
    ColumnList present_;
    ColumnList truths_;
    std::vector<TermBuilder> builders_;
};

}  // namespace starql::engine
