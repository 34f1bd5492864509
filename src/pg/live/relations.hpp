// The relations behind a statement, and who else is using them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pg/live/sighting.hpp"
#include "pg/server_types.hpp"
#include "sql/select.hpp"

namespace starql::pg {

class ReadRelations {
public:
    /// Those that the statements read, through views too. Their parameters are `timestamptz`.
    explicit ReadRelations(std::span<const std::string> statements);

    /// With their partitions, sorted.
    [[nodiscard]] const std::vector<Oid>& all() const { return all_; }

    /// Whether the definition of one, or its partitions, may have changed since.
    [[nodiscard]] bool changed() const;

    [[nodiscard]] bool includeTemporary() const;

    /// Takes the locks for reading until the transaction ends, unless it would have to wait.
    [[nodiscard]] bool tryLock() const;

    /// Of them or their partitions. The caller's own transaction is not among them, nor a VACUUM.
    [[nodiscard]] std::vector<Writer> writers() const;

private:
    [[nodiscard]] std::uint64_t invalidations() const;

    std::vector<Oid> named_;
    std::vector<Oid> all_;
    std::uint64_t invalidations_ = 0;
};

/// The tables that a column's values come from, through views and with their partitions. Sorted.
std::vector<Oid> tablesBehind(const sql::RelationName& relation, const std::string& column);

}  // namespace starql::pg
