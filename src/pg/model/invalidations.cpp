#include "pg/model/invalidations.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "pg/guard.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "utils/inval.h"
#include "utils/syscache.h"
}

namespace starql::pg {
namespace {

enum class Kind : std::uint8_t { Any, Relation, Name, Function };

Topic topic(Kind kind, std::uint32_t object = 0) {
    return Topic{std::uint64_t{static_cast<std::uint8_t>(kind)} << 32U | object};
}

/// A ring, because the server's callbacks may neither fail nor allocate.
struct Log {
    std::array<Topic, 8192> topics{};
    std::uint64_t end = 0;
    std::uint64_t begin = 0;  ///< Before it, anything may have changed.
    bool listening = false;

    Topic& at(std::uint64_t position) { return topics.at(position % topics.size()); }

    void add(Topic subject) {
        at(end++) = subject;
        if (end - begin > topics.size()) {
            ++begin;
        }
    }

    void addEverything() { begin = ++end; }

    /// The server's word for all objects is 0.
    void add(Kind kind, std::uint32_t object) {
        object != 0 ? add(topic(kind, object)) : addEverything();
    }
};

Log notices;

/// They bear on how a statement is read or printed, or on what a role may use, and seldom change.
constexpr std::array catalogsWithoutTopic{NAMESPACEOID, AUTHOID, AUTHMEMROLEMEM,
                                          DATABASEOID,  OPEROID, AMOPOPID,
                                          CLAOID,       COLLOID, CASTSOURCETARGET};

/// They matter only to what depends on `anyTopic`.
constexpr std::array catalogsOfValues{TYPEOID, ENUMOID, TSCONFIGOID, TSDICTOID};

void listen() {
    CacheRegisterRelcacheCallback([](Datum, Oid oid) { notices.add(Kind::Relation, oid); }, 0);
    CacheRegisterSyscacheCallback(
        RELNAMENSP, [](Datum, int, uint32 hash) { notices.add(Kind::Name, hash); }, 0);
    CacheRegisterSyscacheCallback(
        PROCOID, [](Datum, int, uint32) { notices.add(anyFunctionTopic()); }, 0);
    for (const SysCacheIdentifier catalog : catalogsOfValues) {
        CacheRegisterSyscacheCallback(
            catalog, [](Datum, int, uint32) { notices.add(anyTopic()); }, 0);
    }
    for (const SysCacheIdentifier catalog : catalogsWithoutTopic) {
        CacheRegisterSyscacheCallback(
            catalog, [](Datum, int, uint32) { notices.addEverything(); }, 0);
    }
}

}  // namespace

Topic relationTopic(Oid relation) {
    return topic(Kind::Relation, relation);
}

Topic nameTopic(const char* name, Oid schema) {
    return topic(Kind::Name, server([&] {
                     return GetSysCacheHashValue2(RELNAMENSP, CStringGetDatum(name),
                                                  ObjectIdGetDatum(schema));
                 }));
}

Topic anyFunctionTopic() {
    return topic(Kind::Function);
}

Topic anyTopic() {
    return topic(Kind::Any);
}

InvalidationMark invalidationMark() {
    if (!std::exchange(notices.listening, true)) {
        server(listen);
    }
    return InvalidationMark{notices.end};
}

Invalidations::Invalidations(InvalidationMark since) {
    auto position = static_cast<std::uint64_t>(since);
    everything_ = position < notices.begin;
    if (!everything_ && position < notices.end) {
        topics_.push_back(anyTopic());
        for (; position < notices.end; ++position) {
            topics_.push_back(notices.at(position));
        }
        std::ranges::sort(topics_);
    }
}

bool Invalidations::concern(const std::vector<Topic>& topics) const {
    const auto arrived = [&](Topic each) { return std::ranges::binary_search(topics_, each); };
    return everything_ || (!topics_.empty() && std::ranges::any_of(topics, arrived));
}

}  // namespace starql::pg
