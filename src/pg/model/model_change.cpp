#include "pg/model/model_change.hpp"

#include <utility>

#include "pg/model/catalog.hpp"
#include "pg/model/model_cache.hpp"
#include "pg/model/result_table.hpp"
#include "pg/roles.hpp"

namespace starql::pg {
namespace {

struct Compilation {
    std::optional<Diagnostic> failure;
    std::string columns;
    Warnings warnings;
};

Compilation tryCompile(const algebra::Model& model, const algebra::RegisteredQuery& query) {
    Compilation result;
    result.failure =
        attempt([&] { result.columns = toString(resultColumns(model, query, result.warnings)); });
    return result;
}

Error refusal(const std::string& query, std::string detail) {
    return Error(ErrorCode::DependentObjects, "the change would break registered query \"{}\"",
                 query)
        .detail(std::move(detail))
        .hint("Replace or unregister the query first.");
}

}  // namespace

ModelChange::ModelChange() {
    write("UPDATE starql.model_revision SET revision = revision + 1");
    findWorkingQueries();
}

std::vector<Row> ModelChange::write(std::string_view sql, std::initializer_list<Field> parameters) {
    std::vector<Row> rows = runPrivately(sql, parameters);
    snapshot_.emplace();
    return rows;
}

void ModelChange::findWorkingQueries() {
    const auto rows = spi_.read("SELECT name, result_columns FROM starql.stored_queries");
    if (rows.empty()) {
        return;
    }
    const SharedModel model = currentModel();
    for (const Row& row : rows) {
        const Compilation before = tryCompile(*model, *findQuery(*model, row.text(0)));
        if (before.failure || before.columns != row.text(1)) {
            continue;
        }
        WorkingQuery& query = working_[row.text(0)];
        query.columns = before.columns;
        for (const Diagnostic& warning : before.warnings) {
            query.warnings.insert(warning.message);
        }
    }
}

void ModelChange::finish() {
    if (working_.empty()) {
        return;
    }
    const SharedModel model = currentModel();
    Warnings fresh;
    for (const auto& [name, before] : working_) {
        const Compilation after = tryCompile(*model, *findQuery(*model, name));
        if (after.failure) {
            throw refusal(name, fmt::format("It would fail with: {}.", after.failure->message));
        }
        if (after.columns != before.columns) {
            throw refusal(name, fmt::format("Its columns would be ({}) instead of ({}).",
                                            after.columns, before.columns));
        }
        for (const Diagnostic& warning : after.warnings) {
            if (!before.warnings.contains(warning.message)) {
                fresh.push_back(warning);
                fresh.back().message =
                    fmt::format("in registered query \"{}\": {}", name, warning.message);
            }
        }
    }
    warn(fresh);
}

}  // namespace starql::pg
