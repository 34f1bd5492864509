// Nothing tells of a change in static data, so a live query reads it again and compares.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "pg/prepared_query.hpp"
#include "pg/server_types.hpp"

namespace starql::pg {

/// What queries that have the same static reads may share, until one of them polls a stream. The
/// key is the owner, the search path and the statement.
using Digests = std::map<std::array<std::string, 3>, std::uint64_t>;

class StaticWatch {
public:
    StaticWatch(const std::string& owner, const PreparedQuery& query,
                std::span<const mapping::Stream> streams);

    /// With the owner's rights, under the active snapshot. It differs, but for a rare accident,
    /// whenever the query's static rows do, or a small table that a mapping joins to a stream.
    [[nodiscard]] std::uint64_t digest(Digests& known) const;

private:
    std::vector<Digests::key_type> reads_;
    std::vector<Oid> joined_;
};

}  // namespace starql::pg
