#include "pg/live/relations.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "pg/guard.hpp"
#include "pg/read_estimate.hpp"

#include "pg/describe_tree.hpp"

extern "C" {
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "storage/lock.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
}

namespace starql::pg {
namespace {

/// The server's callback may neither fail nor allocate, so relations share a fixed set of counters.
struct InvalidationCounts {
    std::array<std::uint64_t, 4096> byRelation{};
    std::uint64_t ofAll = 0;
    bool counting = false;

    std::uint64_t& of(Oid relation) {
        return OidIsValid(relation) ? byRelation.at(relation % byRelation.size()) : ofAll;
    }
};

InvalidationCounts counts;

void countInvalidations() {
    if (!std::exchange(counts.counting, true)) {
        server([] {
            CacheRegisterRelcacheCallback([](Datum, Oid relation) { ++counts.of(relation); }, 0);
        });
    }
}

void makeSet(std::vector<Oid>& relations) {
    std::ranges::sort(relations);
    relations.erase(std::ranges::unique(relations).begin(), relations.end());
}

}  // namespace

Relations::Relations(std::span<const std::string> statements) {
    countInvalidations();
    for (const std::string& statement : statements) {
        for (Node* node : nodesOf(asNode(analyseRead(statement)))) {
            if (IsA(node, RangeTblEntry) &&
                castNode(RangeTblEntry, node)->rtekind == RTE_RELATION) {
                named_.push_back(castNode(RangeTblEntry, node)->relid);
            }
        }
    }
    makeSet(named_);
    for (const Oid relation : named_) {
        const List* family = server([&] { return find_all_inheritors(relation, NoLock, nullptr); });
        for (int i = 0; i < list_length(family); ++i) {
            all_.push_back(list_nth_oid(family, i));
        }
    }
    makeSet(all_);
    invalidations_ = invalidations();
}

std::uint64_t Relations::invalidations() const {
    std::uint64_t sum = counts.ofAll;
    for (const Oid relation : all_) {
        sum += counts.of(relation);
    }
    return sum;
}

bool Relations::changed() const {
    return invalidations() != invalidations_;
}

bool Relations::includeTemporary() const {
    return std::ranges::any_of(named_, [](Oid relation) {
        return server([&] { return get_rel_persistence(relation); }) == RELPERSISTENCE_TEMP;
    });
}

bool Relations::tryLock() const {
    return std::ranges::all_of(named_, [](Oid relation) {
        return server([&] { return ConditionalLockRelationOid(relation, AccessShareLock); });
    });
}

// `GetLockConflicts` would not tell a VACUUM from a transaction that has both written and analysed.
std::vector<Writer> Relations::writers() const {
    const LockData* locks = server([] { return GetLockStatusData(); });
    std::vector<Writer> writers;
    for (const LockInstanceData& lock :
         std::span(locks->locks, static_cast<std::size_t>(locks->nelements))) {
        const bool writes = (lock.holdMask & LOCKBIT_ON(RowExclusiveLock)) != 0 ||
                            lock.waitLockMode == RowExclusiveLock;
        const LOCKTAG& tag = lock.locktag;
        const Writer writer{lock.backend, lock.lxid, lock.pid};
        if (writes && tag.locktag_type == LOCKTAG_RELATION && tag.locktag_field1 == MyDatabaseId &&
            lock.pid != MyProcPid && std::ranges::binary_search(all_, tag.locktag_field2) &&
            std::ranges::count(writers, writer) == 0) {
            writers.push_back(writer);
        }
    }
    return writers;
}

}  // namespace starql::pg
