// Whether there is a later fact depends only on the newest, and whether there is a greater value
// only on the greatest. These rules serve the joins that no chain replaces.
#pragma once

#include <optional>
#include <vector>

#include "algebra/planning/step_graph.hpp"

namespace starql::algebra {

/// A comparison of the state of some rows with that of any of their partners.
struct Threshold {
    Variable own{};
    Variable partners{};
    bool before = false;  ///< The rows' state is to be the earlier one.
    bool strict = false;
};

/// The one condition between the two relations, if it is such a comparison and the partners have
/// no other variable of their own.
std::optional<Threshold> thresholdOf(const StepGraph& graph, const Relation& rows,
                                     const Relation& partners,
                                     const std::vector<Expression>& conditions);

/// The `rows`, which are changes, that have a partner, or with `anti` those that have none.
Relation applyThreshold(StepGraph& graph, const Relation& rows, const Relation& partners,
                        const Threshold& threshold, bool anti);

/// Enough of `partners` to tell whether any meets the conditions. Variables outside `kept` are read
/// by the conditions alone.
Relation strongestOf(StepGraph& graph, const Relation& partners, const VariableSet& kept,
                     const std::vector<Expression>& conditions);

}  // namespace starql::algebra
