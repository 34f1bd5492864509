// What the planner knows of a step's output.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <boost/container/flat_map.hpp>

#include "algebra/plan.hpp"
#include "algebra/variables.hpp"

namespace starql::algebra {

using ColumnMap = boost::container::flat_map<Variable, std::size_t>;

/// Some columns of a step's output, and what is known about its rows.
struct Relation {
    std::size_t step = 0;
    ColumnMap columns;
    std::optional<std::size_t> window;  ///< Facts, valid in this source's window; none for changes.
    std::optional<Variable> state;      ///< Among facts: a variable that tells their time.
    std::optional<Variable> point;      ///< Its point on a timeline, which can stand in for it.
    VariableSet clocks;    ///< Among facts: variables that never fall as their time grows.
    bool ordered = false;  ///< Facts come in time order; changes are retracted first in, first out.
    bool constant = false;  ///< Changes, all of them at the first pulse.
    bool distinct = false;  ///< Changes that sum to a set.
    bool single = false;    ///< Changes that sum to at most one row.
    bool pinned = false;  ///< Changes that sum to a few rows for each subject, whatever the window.

    [[nodiscard]] VariableSet variables() const;
    /// Ascending, so that relations that differ only in their variables get equal steps.
    [[nodiscard]] Columns columnsOf(const VariableSet& wanted) const;
    [[nodiscard]] bool holdsOrderedFacts() const { return window && ordered; }
};

/// Forgets the other variables. It costs no step, as steps name the columns that they read.
Relation project(Relation relation, const VariableSet& wanted);

/// Of changes: the same rows, with each of `to` for the variable in that place of `from`.
Relation renamed(const Relation& relation, const std::vector<Variable>& from,
                 const std::vector<Variable>& to);

/// With column numbers in place of the variables.
Expression overColumns(Expression expression, const ColumnMap& columns);

/// Where the variables lie once only `kept` remain of the columns, placed from `offset` on.
ColumnMap renumbered(const ColumnMap& columns, const Columns& kept, std::size_t offset);

/// Appends the names of some of the step's columns.
void appendNames(std::vector<std::string>& names, const Step& step, const Columns& columns);

}  // namespace starql::algebra
