#include "pg/plan_cache.hpp"

#include <algorithm>
#include <list>
#include <utility>

#include "pg/guard.hpp"
#include "pg/search_path.hpp"
#include "pg/settings.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "storage/lmgr.h"
}

namespace starql::pg {
namespace {

constexpr std::size_t maxPlans = 128;
constexpr std::size_t maxTextBytes = std::size_t{4} << 20;

struct Entry {
    std::weak_ptr<const SessionModel> model;
    QueryRequest request;
    std::shared_ptr<const PreparedQuery> query;
    Warnings warnings;
    std::size_t textBytes = 0;
    InvalidationMark mark{};  ///< The tables that its text names were then as it has them.
};

/// Whether they are still what their names stand for, and unchanged. If so, locks keep them so.
bool lockTables(const Entry& entry) {
    const Dependencies& tables = entry.query->tables;
    if (tables.relations.empty()) {
        return true;
    }
    for (const Oid relation : tables.relations) {
        server([&] { LockRelationOid(relation, AccessShareLock); });
    }
    return !Invalidations(entry.mark).concern(tables.topics);
}

/// The size of a plan goes with that of its texts.
std::size_t textBytesOf(const QueryRequest& request, const PreparedQuery& query) {
    std::size_t bytes = request.query.size();
    for (const auto& [name, value] : request.parameters) {
        bytes += name.size() + value.text.size();
    }
    for (const algebra::Read& read : query.script.reads) {
        bytes += read.sql.size();
    }
    for (const std::string& line : query.script.rewritings) {
        bytes += line.size();
    }
    return bytes;
}

class PlanCache {
public:
    Entry get(const SharedModel& model, const QueryRequest& request) {
        dropOutdated();
        const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
            return entry.request == request && entry.model.lock() == model &&
                   entry.query->plan.has_value() == settings().enableIncremental &&
                   (!entry.query->callersPath || entry.query->callersPath == currentSearchPath());
        });
        if (found == entries_.end()) {
            return make(model, request);
        }
        if (!lockTables(*found)) {
            entries_.erase(found);
            return make(model, request);
        }
        found->mark = invalidationMark();
        ++reused_;
        entries_.splice(entries_.begin(), entries_, found);
        return *found;
    }

    PlanCacheStatistics statistics() {
        dropOutdated();
        return {.made = made_, .reused = reused_, .kept = std::ssize(entries_)};
    }

private:
    Entry make(const SharedModel& model, const QueryRequest& request) {
        Entry entry{.model = model, .request = request, .mark = invalidationMark()};
        entry.query =
            std::make_shared<const PreparedQuery>(prepareQuery(*model, request, entry.warnings));
        entry.textBytes = textBytesOf(request, *entry.query);
        ++made_;
        if (!entry.query->readsClock && entry.textBytes <= maxTextBytes) {
            entries_.push_front(entry);
            dropExcess();
        }
        return entry;
    }

    void dropOutdated() {
        entries_.remove_if([](const Entry& entry) { return entry.model.expired(); });
    }

    void dropExcess() {
        std::size_t plans = 0;
        std::size_t bytes = 0;
        const auto firstTooMany = std::ranges::find_if(entries_, [&](const Entry& entry) {
            bytes += entry.textBytes;
            return ++plans > maxPlans || bytes > maxTextBytes;
        });
        entries_.erase(firstTooMany, entries_.end());
    }

    std::list<Entry> entries_;  ///< The most recently used first.
    std::int64_t made_ = 0;
    std::int64_t reused_ = 0;
};

PlanCache cache;

}  // namespace

std::shared_ptr<const PreparedQuery> acquireQuery(const QueryRequest& request, Warnings& warnings) {
    Entry entry;
    lockedModel([&](const SharedModel& model) {
        entry = cache.get(model, request);
        return entry.query->relations;
    });
    warnings.insert(warnings.end(), entry.warnings.begin(), entry.warnings.end());
    return entry.query;
}

PlanCacheStatistics planCacheStatistics() {
    return cache.statistics();
}

}  // namespace starql::pg
