#include "pg/live/live_plan.hpp"

#include <set>

#include "base/characters.hpp"
#include "pg/live/change_log.hpp"
#include "pg/model/catalog.hpp"
#include "pg/plan_cache.hpp"

namespace starql::pg {

LivePlan compileLive(const std::string& name, const std::string& owner) {
    Warnings givenAtRegistration;
    PreparedQuery prepared = *acquireQuery({.query = name, .live = true}, givenAtRegistration);
    if (prepared.script.queries.back().timing.once) {
        throw Error(ErrorCode::InvalidValue, "query \"{}\" has no window, so it cannot run live",
                    name)
            .hint(fmt::format("Call {}_run() for its answer.", name));
    }

    std::set<std::string> sources;
    std::vector<std::string> upstream;
    for (const algebra::Query& query : prepared.script.queries) {
        for (const algebra::Source& source : query.sources) {
            if (!source.query) {
                sources.insert(source.name);
            }
        }
        upstream.push_back(foldCase(query.name));
    }
    upstream.pop_back();

    std::vector<mapping::Stream> streams = prepared.streams;
    std::erase_if(streams,
                  [&](const mapping::Stream& each) { return !sources.contains(each.name); });
    std::ranges::for_each(streams, checkTracking);

    std::vector<std::string> statements;
    std::set<std::string> used;
    for (const algebra::Read& read : prepared.script.reads) {
        statements.push_back(read.sql);
        used.insert(read.mappings.begin(), read.mappings.end());
    }
    std::vector<std::string> retimed;
    const SharedModel model = currentModel();
    for (const mapping::Mapping& mapping : model->mappings) {
        if (mapping.time && mapping.time->retimed && used.contains(mapping.name)) {
            retimed.push_back(mapping.name);
        }
    }
    StaticWatch staticWatch(owner, prepared, streams);
    return {std::move(prepared), std::move(streams),        std::move(upstream),
            std::move(retimed),  ReadRelations(statements), std::move(staticWatch)};
}

}  // namespace starql::pg
