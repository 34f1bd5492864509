#pragma once

#include <set>

#include "algebra/plan.hpp"

namespace starql::algebra {

struct ReadUse {
    std::optional<std::size_t> source;  ///< None for static rows.
    std::size_t read = 0;

    auto operator<=>(const ReadUse&) const = default;
};

/// The statements that a query sends, for its scans and for the elements of its windows.
inline std::set<ReadUse> readsOf(const QueryPlan& query) {
    std::set<ReadUse> uses;
    for (const Step& step : query.steps) {
        if (const auto* scan = std::get_if<ScanStep>(&step.kind); scan != nullptr && scan->read) {
            uses.insert({scan->source, *scan->read});
        }
    }
    for (std::size_t source = 0; source < query.sources.size(); ++source) {
        if (const std::optional<std::size_t> read = query.sources[source].elements) {
            uses.insert({source, *read});
        }
    }
    return uses;
}

}  // namespace starql::algebra
