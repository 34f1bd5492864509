// The server's notices that its system catalogs have changed, kept for the session's caches.
//
// They cover other sessions' commits and this session's own commands and rollbacks. Those of others
// arrive when a transaction starts and whenever a lock is newly taken.
#pragma once

#include <cstdint>
#include <vector>

#include "pg/server_types.hpp"

namespace starql::pg {

/// What a notice is about.
enum class Topic : std::uint64_t {};

/// A relation's name, columns, indexes, constraints, children, grants, policies, query or size.
Topic relationTopic(Oid relation);

/// Which relation has this name in the schema, if any.
Topic nameTopic(const char* name, Oid schema);

Topic anyFunctionTopic();

/// Every notice is about this.
Topic anyTopic();

/// A point in the sequence of notices.
enum class InvalidationMark : std::uint64_t {};

/// The present one. To be taken before reading what it vouches for.
InvalidationMark invalidationMark();

/// The notices that have arrived since a mark.
class Invalidations {
public:
    explicit Invalidations(InvalidationMark since);

    /// Always true after a change to the kinds of object that have no topic, such as schemas, roles
    /// and operators, and after more notices than are kept.
    [[nodiscard]] bool concern(const std::vector<Topic>& topics) const;

private:
    bool everything_ = false;
    std::vector<Topic> topics_;  ///< Sorted.
};

}  // namespace starql::pg
