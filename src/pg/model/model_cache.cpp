#include "pg/model/model_cache.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/interrupt.hpp"
#include "mapping/rdf_stream.hpp"
#include "pg/convert.hpp"
#include "pg/model/catalog.hpp"
#include "pg/model/documents.hpp"
#include "pg/model/model_version.hpp"
#include "pg/model/stored_mappings.hpp"
#include "pg/scope.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/inval.h"
}

namespace starql::pg {
namespace {

constexpr std::size_t maxRoles = 4;

/// One role's model, and the state of the database that it is known to agree with.
struct Entry {
    Oid role = InvalidOid;
    ModelVersion version;
    InvalidationMark mark{};
    std::shared_ptr<SessionModel> model;
    DocumentDigests graphs;
};

std::list<Entry> entries;  // The most recently used first.
std::int64_t analysed = 0;

/// A mapping of the next model.
struct Slot {
    std::shared_ptr<const MappingOrigin> origin;
    std::optional<std::size_t> former;  ///< Its index in the former model, if that still holds.
    mapping::Mapping described;         ///< If not.
};

bool isStale(const MappingOrigin& origin, const Invalidations& invalidations) {
    return origin.dependencies.readsClock || invalidations.concern(origin.dependencies.topics);
}

std::vector<Slot> slotsOf(const SessionModel& former) {
    std::vector<Slot> slots;
    slots.reserve(former.origins.size());
    for (const auto& origin : former.origins) {
        slots.push_back({.origin = origin, .former = slots.size()});
    }
    return slots;
}

/// The stored mappings. Those of an unchanged document keep their former slots.
std::vector<Slot> storedSlots(const Spi& spi, const std::vector<Slot>& former) {
    const std::map<std::string, std::string> digests = loadMappingDigests(spi);
    std::map<std::string, std::size_t> nextByDigest;
    for (std::size_t index = 0; index < former.size(); ++index) {
        nextByDigest.emplace(former[index].origin->documentDigest, index);
    }
    std::vector<Slot> slots;
    for (MappingDefinition& definition : loadMappings(spi)) {
        const std::string& digest = digests.at(definition.document);
        if (const auto next = nextByDigest.find(digest); next != nextByDigest.end()) {
            slots.push_back(former.at(next->second++));
        } else {
            slots.push_back({.origin = std::make_shared<const MappingOrigin>(
                                 MappingOrigin{std::move(definition), digest})});
        }
    }
    return slots;
}

/// Unlike all others, the mapping of an RDF stream has no document.
bool isOfRdfStream(const Slot& slot) {
    return slot.origin->definition.document.empty();
}

void replaceRdfStreamSlots(std::vector<Slot>& slots, const std::vector<mapping::Stream>& streams) {
    std::erase_if(slots, isOfRdfStream);
    for (const mapping::Stream& stream : streams) {
        if (stream.holdsRdf) {
            slots.push_back({.origin = std::make_shared<const MappingOrigin>(MappingOrigin{
                                 {.name = stream.name,
                                  .source = syntax::Passage(mapping::rdfStreamSource(stream))}})});
        }
    }
}

/// Fills the slots that the former model does not.
void describeMissing(std::vector<Slot>& slots, const std::vector<mapping::Stream>& streams) {
    std::vector<Slot*> missing;
    std::vector<MappingDefinition> definitions;
    for (Slot& slot : slots) {
        if (!slot.former) {
            missing.push_back(&slot);
            definitions.push_back(slot.origin->definition);
        }
    }
    std::vector<Description> descriptions;
    withoutKeepingLocks([&] { descriptions = describe(definitions, streams, OnFailure::Defer); });
    analysed += std::ssize(descriptions);
    for (std::size_t index = 0; index < missing.size(); ++index) {
        Slot& slot = *missing[index];
        mapping::Mapping& described = descriptions[index].mapping;
        slot.described = isOfRdfStream(slot) ? mapping::rdfStreamMapping(
                                                   described.name, std::move(described.source),
                                                   std::move(described.failure))
                                             : std::move(described);
        slot.origin = std::make_shared<const MappingOrigin>(
            MappingOrigin{std::move(definitions[index]), slot.origin->documentDigest,
                          std::move(descriptions[index].dependencies)});
    }
}

/// The step from one model to the next. All that can fail, or call back into the cache, happens in
/// the constructor, which leaves the former model as it is.
class Update {
public:
    Update(const Entry& former, const ModelVersion& version, const Invalidations& invalidations)
        : keepsOntologies_(version.ontologies == former.version.ontologies),
          keepsGraphs_(version.graphs == former.version.graphs),
          graphs_(former.graphs),
          slots_(slotsOf(*former.model)) {
        const bool keepsDefinitions = version.mappings == former.version.mappings &&
                                      version.mappingDocuments == former.version.mappingDocuments;
        read(keepsDefinitions);
        const bool keepsStreams = next_.streams == former.model->streams;
        if (!keepsDefinitions || !keepsStreams) {
            replaceRdfStreamSlots(slots_, next_.streams);
        }
        for (Slot& slot : slots_) {
            if (!keepsStreams || isStale(*slot.origin, invalidations)) {
                slot.former.reset();
            }
        }
        describeMissing(slots_, next_.streams);
    }

    [[nodiscard]] const DocumentDigests& graphs() const { return graphs_; }

    SessionModel apply(SessionModel former) && {
        if (keepsOntologies_) {
            next_.ontologies = std::move(former.ontologies);
        }
        std::erase_if(former.graphs, [&](const auto& it) { return !graphs_.contains(it.first); });
        next_.graphs.merge(former.graphs);
        for (Slot& slot : slots_) {
            next_.mappings.push_back(
                std::move(slot.former ? former.mappings[*slot.former] : slot.described));
            next_.origins.push_back(std::move(slot.origin));
        }
        return std::move(next_);
    }

private:
    void read(bool keepsDefinitions) {
        const SettingsScope settings;
        const Spi spi;
        next_.fromLocalTime = fromLocalTime;
        next_.holdsUnicode = GetDatabaseEncoding() == PG_UTF8;
        next_.prefixes = loadPrefixes(spi);
        next_.streams = loadStreams(spi);
        next_.queries = loadQueries(spi);
        if (!keepsOntologies_) {
            next_.ontologies = loadOntologies(spi);
        }
        if (!keepsGraphs_) {
            readChangedGraphs(spi);
        }
        if (!keepsDefinitions) {
            slots_ = storedSlots(spi, slots_);
        }
    }

    void readChangedGraphs(const Spi& spi) {
        DocumentDigests former = std::exchange(graphs_, loadGraphDigests(spi));
        for (const auto& [name, digest] : graphs_) {
            if (former[name] != digest) {
                next_.graphs.emplace(name, loadGraph(spi, name));
            }
        }
    }

    bool keepsOntologies_;
    bool keepsGraphs_;
    DocumentDigests graphs_;
    std::vector<Slot> slots_;
    SessionModel next_;
};

/// A new one has an empty model, and a version that no database has.
Entry& entryOf(Oid role) {
    const auto found = std::ranges::find(entries, role, &Entry::role);
    if (found != entries.end()) {
        entries.splice(entries.begin(), entries, found);
    } else {
        entries.push_front({.role = role, .model = std::make_shared<SessionModel>()});
        entries.resize(std::min(entries.size(), maxRoles));
    }
    return entries.front();
}

/// The model, and the mark at which it was current.
std::pair<SharedModel, InvalidationMark> refresh() {
    ModelVersion version = currentModelVersion();
    server(AcceptInvalidationMessages);
    const InvalidationMark mark = invalidationMark();
    const Oid role = GetUserId();

    Entry& cached = entryOf(role);
    const Invalidations invalidations(cached.mark);
    const auto stale = [&](const auto& origin) { return isStale(*origin, invalidations); };
    if (version == cached.version && std::ranges::none_of(cached.model->origins, stale)) {
        cached.mark = mark;
        return {cached.model, mark};
    }

    // Analysing a constant of a user's type may run any function, and so replace the entry.
    const Entry former = cached;
    Update update(former, version, invalidations);
    DocumentDigests graphs = update.graphs();
    entries.remove_if([&](const Entry& entry) { return entry.role == role; });
    auto model = std::make_shared<SessionModel>(std::move(update).apply(
        former.model.use_count() == 1 ? std::move(*former.model) : SessionModel(*former.model)));
    entryOf(role) = {role, std::move(version), mark, model, std::move(graphs)};
    return {model, mark};
}

}  // namespace

SharedModel currentModel() {
    return refresh().first;
}

// A round whose relations were all locked before it began is final, so the loop ends however often
// they are analysed or granted meanwhile.
SharedModel lockedModel(const std::function<std::vector<Oid>(const SharedModel&)>& needs) {
    std::set<Oid> locked;
    while (true) {
        checkInterrupt();
        const auto [model, mark] = refresh();
        const std::size_t lockedBefore = locked.size();
        for (const Oid relation : needs(model)) {
            if (locked.insert(relation).second) {
                server([&] { LockRelationOid(relation, AccessShareLock); });
            }
        }
        const Invalidations meanwhile(mark);
        const auto changed = [&](const auto& origin) {
            return meanwhile.concern(origin->dependencies.topics);
        };
        if (locked.size() == lockedBefore || std::ranges::none_of(model->origins, changed)) {
            return model;
        }
    }
}

SharedModel loadModel() {
    return lockedModel([](const SharedModel& model) {
        std::vector<Oid> relations;
        for (const auto& origin : model->origins) {
            std::ranges::copy(origin->dependencies.relations, std::back_inserter(relations));
        }
        return relations;
    });
}

std::int64_t mappingsAnalysed() {
    return analysed;
}

}  // namespace starql::pg
