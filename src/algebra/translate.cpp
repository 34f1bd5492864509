#include "algebra/translate.hpp"

#include <fmt/format.h>

#include "algebra/pulses.hpp"
#include "algebra/translating/results.hpp"
#include "algebra/translating/steps.hpp"

namespace starql::algebra {

using namespace translating;

void checkTranslatable(const Script& script) {
    for (const Query& query : script.queries) {
        if (query.timing.once || query.timing.timeline || windowsReport(query.sources)) {
            const bool last = &query == &script.queries.back();
            throw Error(ErrorCode::Unsupported, "only STARQL can be translated")
                .detail(fmt::format("{} is in another language.",
                                    last ? "The query" : fmt::format("Query \"{}\"", query.name)));
        }
    }
}

std::string translate(const Plan& plan, const sql::Target& target,
                      const TranslationRequest& request) {
    Draft draft(target);
    const std::vector<Bounds> bounds = boundsOf(plan, request.since, request.until);
    std::vector<Relation> results;
    results.reserve(plan.queries.size());
    for (const QueryPlan& query : plan.queries) {
        results.push_back(emitted(draft, plan, query, bounds[results.size()], results));
    }
    const Relation& rows = results.back();
    sql::Statement answer{.from = {rows.name}, .orderBy = "1"};
    const auto add = [&](const std::string& sql, std::string_view name) {
        answer.columns.push_back(fmt::format("{} AS {}", sql, target.identifier(name)));
    };
    add(target.instantAt(rows.oldest()), "time");
    for (std::size_t column = 0; column < request.columns.size(); ++column) {
        const auto& [name, type] = request.columns[column];
        add(resultOf(target, rows.columns[column], type), name);
    }
    return draft.finish(answer);
}

}  // namespace starql::algebra
