// The memory of a run, as the settings have it.
#pragma once

#include "engine/incremental.hpp"
#include "engine/workspace.hpp"
#include "pg/settings.hpp"

namespace starql::pg {

/// The reference evaluator has no plan.
inline engine::Workspace workspaceFor(const algebra::Plan* plan) {
    return {settings().maxStateBytes(),
            plan != nullptr ? engine::iriPrefixesOf(*plan) : std::vector<std::string>(),
            settings().clingoPath};
}

}  // namespace starql::pg
