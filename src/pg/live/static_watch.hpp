// Nothing tells of a change in static data, so a live query reads it again and compares.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algebra/plan.hpp"
#include "engine/workspace.hpp"
#include "mapping/stream.hpp"
#include "pg/server_types.hpp"

namespace starql::pg {

class StaticWatch {
public:
    /// The plan must outlive it.
    StaticWatch(const algebra::Plan& plan, std::span<const mapping::Stream> streams);

    /// Under the active snapshot. It differs, but for a rare accident, whenever the plan's static
    /// rows do, or a small table that a mapping joins to a stream.
    [[nodiscard]] std::uint64_t digest(engine::Workspace& workspace) const;

private:
    const algebra::Plan* plan_;
    std::vector<Oid> joined_;
};

}  // namespace starql::pg
