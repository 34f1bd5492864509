#include "pg/explain.hpp"

#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "algebra/plan_reads.hpp"
#include "algebra/print.hpp"
#include "algebra/print_plan.hpp"
#include "algebra/print_timing.hpp"
#include "base/indexes.hpp"
#include "pg/convert.hpp"
#include "rdf/xsd.hpp"
#include "rdf/xsd_time.hpp"

namespace starql::pg {
namespace {

using Json = nlohmann::ordered_json;
using Lines = std::vector<std::string>;

double millisecondsOf(const engine::StepStatistics& statistics) {
    return static_cast<double>(statistics.nanoseconds) / 1e6;
}

/// The statements that the run sends; the optimiser may have dropped every scan of the others.
std::set<std::size_t> readsInUse(const PreparedQuery& query) {
    std::set<std::size_t> used;
    if (!query.plan) {
        const std::vector<std::size_t> all = indexesBelow(query.script.reads.size());
        return {all.begin(), all.end()};
    }
    for (const algebra::QueryPlan& each : query.plan->queries) {
        for (const algebra::ReadUse use : algebra::readsOf(each)) {
            used.insert(use.read);
        }
    }
    return used;
}

void addIndented(Lines& lines, std::string_view text) {
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        lines.push_back(fmt::format("  {}", line));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
}

std::string purposeOf(const algebra::Read& read) {
    if (!read.mappings.empty()) {
        return fmt::format("{}", fmt::join(read.mappings, ", "));
    }
    return read.stream.empty() ? "background atoms" : "the atoms of stream " + read.stream;
}

std::string describeTimes(TimeRange times, const algebra::Timing& timing) {
    const Grid ticks{.step = timing.pulses.step};
    if (timing.timeline) {
        times = {ticks.ceil(times.first), ticks.floor(times.last)};
    }
    if (times.empty() || timing.once) {
        return "Times: none";
    }
    return fmt::format("Times: {} to {}{}", instantText(times.first), instantText(times.last),
                       timing.timeline ? fmt::format(", points {} to {}", times.first / ticks.step,
                                                     times.last / ticks.step)
                                       : "");
}

void addQuery(Lines& lines, const Explanation& explanation, std::size_t index) {
    const algebra::Query& query = explanation.query.script.queries[index];
    lines.push_back(fmt::format("Query{}{}, {}", query.name.empty() ? "" : " ", query.name,
                                algebra::describePulses(query)));
    for (const algebra::Source& source : query.sources) {
        lines.push_back("  From " + (query.timing.timeline ? algebra::describeInPoints(source)
                                                           : algebra::describe(source)));
    }
    if (!explanation.query.plan) {
        addIndented(lines, algebra::toString(query.root, query.variables));
        return;
    }
    const algebra::QueryPlan& plan = explanation.query.plan->queries[index];
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
        lines.push_back(fmt::format("  {:>2}. {}", i + 1, algebra::describe(plan, plan.steps[i])));
        lines.push_back(fmt::format("        cost per fact: {}", algebra::costOf(plan.steps[i])));
        if (explanation.report) {
            const engine::StepStatistics& step = explanation.report->total.statistics[index][i];
            lines.back() += fmt::format("; rows={} time={:.1f} ms peak={} bytes", step.rows,
                                        millisecondsOf(step), step.peakBytes);
        }
    }
}

Json operatorsOf(const Explanation& explanation, const algebra::Plan& plan) {
    Json operators = Json::array();
    for (std::size_t query = 0; query < plan.queries.size(); ++query) {
        const algebra::QueryPlan& each = plan.queries[query];
        for (std::size_t i = 0; i < each.steps.size(); ++i) {
            Json entry = {{"query", each.name},
                          {"number", i + 1},
                          {"operator", algebra::nameOf(each.steps[i])},
                          {"description", algebra::describe(each, each.steps[i])},
                          {"cost_per_fact", algebra::costOf(each.steps[i])}};
            if (explanation.report) {
                const engine::StepStatistics& step = explanation.report->total.statistics[query][i];
                entry.update({{"rows", step.rows},
                              {"time_ms", millisecondsOf(step)},
                              {"peak_bytes", step.peakBytes}});
            }
            operators.push_back(std::move(entry));
        }
    }
    return operators;
}

}  // namespace

std::vector<std::string> missingIndexes(const PreparedQuery& query) {
    constexpr std::string_view lacksIndex = R"(
        SELECT FROM pg_class c
          JOIN pg_namespace n ON n.oid = c.relnamespace
          JOIN pg_attribute a ON a.attrelid = c.oid
         WHERE n.nspname = $1 AND c.relname = $2 AND a.attname = $3 AND c.relkind IN ('r', 'p', 'm')
           AND NOT EXISTS (SELECT FROM pg_index
                            WHERE indrelid = c.oid AND indkey[0] = a.attnum AND indisvalid))";
    const Spi spi;
    Lines notes;
    for (const mapping::Stream& stream : query.streams) {
        const auto& [schema, table] = stream.relation;
        if (std::ranges::count(query.script.reads, stream.name, &algebra::Read::stream) > 0 &&
            !spi.read(lacksIndex, {schema, table, stream.timeColumn}).empty()) {
            notes.push_back(fmt::format(
                "Stream {} has no index on its time, so each run reads and sorts the whole table. "
                "Consider: CREATE INDEX ON {}.{} ({});",
                stream.name, quoteIfNeeded(schema), quoteIfNeeded(table),
                quoteIfNeeded(stream.timeColumn)));
        }
    }
    return notes;
}

std::vector<std::string> explainAsText(const Explanation& explanation) {
    const algebra::Script& script = explanation.query.script;
    const algebra::Timing& timing = script.queries.back().timing;
    Lines lines;
    if (!timing.timeline || !script.rewritings.empty()) {
        lines.emplace_back("Rewriting");
    }
    for (const std::string& line : script.rewritings) {
        addIndented(lines, line);
    }
    for (const std::size_t index : readsInUse(explanation.query)) {
        const algebra::Read& read = script.reads[index];
        lines.push_back(fmt::format("Statement {}, for {}", index + 1, purposeOf(read)));
        addIndented(lines, read.sql);
    }
    for (std::size_t query = 0; query < script.queries.size(); ++query) {
        addQuery(lines, explanation, query);
    }
    lines.push_back(describeTimes(explanation.times, timing));
    const Slicing& slicing = explanation.slicing;
    lines.push_back(slicing.workers == 0 ? "Serial, because " + slicing.serialReason
                                         : fmt::format("Parallel: {} slices, workers planned: {}",
                                                       slicing.slices.size(), slicing.workers));
    lines.insert(lines.end(), explanation.notes.begin(), explanation.notes.end());
    if (const auto& report = explanation.report) {
        lines.push_back(fmt::format(
            "Run: rows={} time={:.1f} ms peak={} bytes, workers launched: {}", report->total.rows,
            explanation.milliseconds, report->total.peakBytes, report->workersLaunched));
    }
    return lines;
}

std::string explainAsJson(const Explanation& explanation) {
    const PreparedQuery& query = explanation.query;
    Json statements = Json::array();
    std::set<std::string> mappings;
    for (const std::size_t index : readsInUse(query)) {
        const algebra::Read& read = query.script.reads[index];
        statements.push_back(read.sql);
        mappings.insert(read.mappings.begin(), read.mappings.end());
    }
    const Slicing& slicing = explanation.slicing;
    Json json = {{"rewriting", query.script.rewritings},
                 {"mappings", mappings},
                 {"sql", statements},
                 {"engine", query.plan ? "incremental" : "reference"},
                 {"operators", query.plan ? operatorsOf(explanation, *query.plan) : Json::array()},
                 {"slices", slicing.slices.size()},
                 {"workers_planned", slicing.workers},
                 {"serial_reason", slicing.workers == 0 ? Json(slicing.serialReason) : Json()},
                 {"notes", explanation.notes}};
    if (const auto& report = explanation.report) {
        json.update({{"rows", report->total.rows},
                     {"rows_read_directly", report->total.directRows},
                     {"time_ms", explanation.milliseconds},
                     {"workers_launched", report->workersLaunched},
                     {"peak_state_bytes", report->total.peakBytes}});
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace starql::pg
