#include "pg/named_tables.hpp"

#include <algorithm>
#include <iterator>
#include <string_view>

#include "pg/describe.hpp"
#include "pg/describing/analysis.hpp"
#include "pg/describing/relation.hpp"
#include "pg/scope.hpp"
#include "pg/search_path.hpp"
#include "sql/print.hpp"

namespace starql::pg {
namespace {

constexpr std::string_view undefinedTable = "42P01";

}  // namespace

std::shared_ptr<const sql::Table> NamedTables::find(const sql::RelationName& name) {
    const auto known = found_.find(name);
    return known != found_.end() ? known->second : found_[name] = lookUp(name);
}

// A table is found just as it is in the source of a mapping.
std::shared_ptr<const sql::Table> NamedTables::lookUp(const sql::RelationName& name) {
    const std::string& path = searchPath_ ? *searchPath_ : searchPath_.emplace(currentSearchPath());
    const std::string source =
        "SELECT FROM " +
        (name.schema.empty() ? sql::quoteIdentifier(name.name) : sql::quoteRelation(name));
    std::shared_ptr<const sql::Table> table;
    std::optional<Diagnostic> failure = attempt([&] {
        const SettingsScope settings;
        std::optional<Span> fault;
        const Dependencies own = dependenciesOf(analyseSource(source, path, fault), source, path);
        table = Relations().describe(own.relations.at(0), false).table;
        std::ranges::copy(own.relations, std::back_inserter(dependencies_.relations));
        std::ranges::copy(own.topics, std::back_inserter(dependencies_.topics));
    });
    if (failure && failure->state() != undefinedTable) {
        failure->span.reset();
        failure->position.reset();
        throw Error(std::move(*failure));
    }
    return table;
}

}  // namespace starql::pg
