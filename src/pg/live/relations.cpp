#include "pg/live/relations.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/interrupt.hpp"
#include "pg/guard.hpp"
#include "pg/scan/read_estimate.hpp"
#include "sql/print.hpp"

#include "pg/describing/tree.hpp"
#include "pg/versions.hpp"

extern "C" {
#include "catalog/pg_class.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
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

std::vector<Oid> withPartitions(const std::vector<Oid>& relations) {
    std::vector<Oid> all;
    for (const Oid relation : relations) {
        std::ranges::copy(withDescendants(relation), std::back_inserter(all));
    }
    makeSet(all);
    return all;
}

/// An expression, and the query whose range table it refers to.
using Use = std::pair<const Query*, Node*>;

void addOutput(std::vector<Use>& uses, const Query& query, AttrNumber column) {
    std::vector<const Query*> branches{&query};
    while (!branches.empty()) {
        const Query& branch = *branches.back();
        branches.pop_back();
        if (branch.setOperations == nullptr) {
            uses.emplace_back(&branch, asNode(outputsOf(branch).at(column - 1)->expr));
            continue;
        }
        for (int i = 1; i <= list_length(branch.rtable); ++i) {
            if (const RangeTblEntry& entry = rangeEntry(branch, i); entry.rtekind == RTE_SUBQUERY) {
                branches.push_back(entry.subquery);
            }
        }
    }
}

}  // namespace

ReadRelations::ReadRelations(std::span<const std::string> statements) {
    countInvalidations();
    for (const std::string& statement : statements) {
        for (Node* node : nodesOf(asNode(analyseRead(statement)))) {
            if (const Oid relation = relationOf(node); OidIsValid(relation)) {
                named_.push_back(relation);
            }
        }
    }
    makeSet(named_);
    all_ = withPartitions(named_);
    invalidations_ = invalidations();
}

std::uint64_t ReadRelations::invalidations() const {
    std::uint64_t sum = counts.ofAll;
    for (const Oid relation : all_) {
        sum += counts.of(relation);
    }
    return sum;
}

bool ReadRelations::changed() const {
    return invalidations() != invalidations_;
}

bool ReadRelations::includeTemporary() const {
    return std::ranges::any_of(named_, [](Oid relation) {
        return server([&] { return get_rel_persistence(relation); }) == RELPERSISTENCE_TEMP;
    });
}

bool ReadRelations::tryLock() const {
    return std::ranges::all_of(named_, [](Oid relation) {
        return server([&] { return ConditionalLockRelationOid(relation, AccessShareLock); });
    });
}

// `GetLockConflicts` would not tell a VACUUM from a transaction that has both written and analysed.
std::vector<Writer> ReadRelations::writers() const {
    const LockData* locks = server([] { return GetLockStatusData(); });
    std::vector<Writer> writers;
    for (const LockInstanceData& lock :
         std::span(locks->locks, static_cast<std::size_t>(locks->nelements))) {
        const bool writes = (lock.holdMask & LOCKBIT_ON(RowExclusiveLock)) != 0 ||
                            lock.waitLockMode == RowExclusiveLock;
        const LOCKTAG& tag = lock.locktag;
        const auto [backend, transaction] = versions::transactionOf(lock);
        const Writer writer{backend, transaction, lock.pid};
        if (writes && tag.locktag_type == LOCKTAG_RELATION && tag.locktag_field1 == MyDatabaseId &&
            lock.pid != MyProcPid && std::ranges::binary_search(all_, tag.locktag_field2) &&
            std::ranges::count(writers, writer) == 0) {
            writers.push_back(writer);
        }
    }
    return writers;
}

std::vector<Oid> tablesBehind(const sql::RelationName& relation, const std::string& column) {
    std::vector<Oid> tables;
    std::vector<Use> uses;
    addOutput(uses,
              *analyseRead(fmt::format("SELECT {} FROM {}", sql::quoteIdentifier(column),
                                       sql::quoteRelation(relation))),
              1);
    while (!uses.empty()) {
        checkInterrupt();
        const Use use = uses.back();
        uses.pop_back();
        const List* columns = server([&] { return pull_vars_of_level(use.second, 0); });
        for (int i = 0; i < list_length(columns); ++i) {
            const Var& var = *list_nth_node(Var, columns, i);
            const RangeTblEntry& entry = rangeEntry(*use.first, var.varno);
            if (entry.rtekind == RTE_RELATION) {
                tables.push_back(entry.relid);
            } else if (entry.rtekind == RTE_SUBQUERY && var.varattno > 0) {
                addOutput(uses, *entry.subquery, var.varattno);
            } else if (const List* behind = versions::expressionsBehind(entry);
                       behind != NIL && var.varattno > 0) {
                uses.emplace_back(use.first, asNode(list_nth(behind, var.varattno - 1)));
            }
        }
    }
    return withPartitions(tables);
}

}  // namespace starql::pg
