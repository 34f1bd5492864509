#include "pg/script_mappings.hpp"

#include <set>
#include <string_view>

#include "pg/search_path.hpp"

namespace starql::pg {

std::vector<const MappingOrigin*> mappingsOf(const algebra::Script& script,
                                             const SessionModel& model) {
    std::set<std::string_view> names;
    for (const algebra::Read& read : script.reads) {
        names.insert(read.mappings.begin(), read.mappings.end());
    }
    // A stream's extent reads all its mappings.
    std::set<std::string_view> streams;
    for (const algebra::Query& query : script.queries) {
        for (const algebra::Source& source : query.sources) {
            streams.insert(source.name);
        }
    }
    std::vector<const MappingOrigin*> origins;
    for (std::size_t index = 0; index < model.mappings.size(); ++index) {
        const mapping::Mapping& mapping = model.mappings[index];
        if (names.contains(mapping.name) ||
            (mapping.time && streams.contains(mapping.time->stream))) {
            origins.push_back(model.origins[index].get());
        }
    }
    return origins;
}

std::string searchPathOf(const std::vector<const MappingOrigin*>& mappings,
                         const std::string& ofTables) {
    std::set<std::string> paths{ofTables};
    for (const MappingOrigin* origin : mappings) {
        paths.insert(origin->definition.searchPath);
    }
    return joinedPath(paths);
}

}  // namespace starql::pg
