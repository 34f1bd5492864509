#include "engine/memory_database.hpp"

#include <array>

#include <gtest/gtest.h>

#include "algebra/cascade.hpp"
#include "algebra/planner.hpp"
#include "algebra/simplify.hpp"
#include "base/archive.hpp"
#include "engine/incremental.hpp"
#include "engine/live.hpp"
#include "engine/reference.hpp"

namespace starql::test {
namespace {

using algebra::Node;

constexpr std::string_view base = "http://example.org/";

struct Property {
    std::string_view name;
    std::string_view stream;
};

/// By read.
constexpr std::array<Property, 5> properties{
    {{"a", "s"}, {"b", "s"}, {"c", "t"}, {"limit", ""}, {"type", ""}}};

rdf::Term named(std::string_view local) {
    return rdf::iri(fmt::format("{}{}", base, local));
}

/// Stands in for unfolding: a scan of (subject, object) rows for each triple.
class Unfolding {
public:
    explicit Unfolding(algebra::Query& query) : query_(query) {}

    void apply(Node& node) {
        for (Node& input : node.inputs) {
            apply(input);
        }
        if (const auto* states = node.as<algebra::States>()) {
            node.inputs.push_back(anyFact(states->state));
        } else if (const auto* pattern = node.as<algebra::Pattern>()) {
            Node join{.operation = algebra::Join{}};
            for (const rdf::TriplePattern& triple : pattern->triples) {
                addTriple(join, triple, pattern->state);
            }
            algebra::Distinct outputs{pattern->outputs};
            if (pattern->state) {
                outputs.variables.push_back(*pattern->state);
            }
            node = algebra::over(std::move(outputs), std::move(join));
        }
    }

private:
    [[nodiscard]] algebra::Scan scanOf(std::size_t read, std::optional<rdf::Variable> state) const {
        if (properties.at(read).stream.empty()) {
            return {.read = read};
        }
        const std::size_t source = properties.at(read).stream == "s" ? 0 : 1;
        const bool derived = query_.sources.at(source).query.has_value();
        return {
            .source = source, .read = derived ? std::nullopt : std::optional(read), .state = state};
    }

    [[nodiscard]] Node anyFact(rdf::Variable state) const {
        Node all{.operation = algebra::Union{}};
        for (std::size_t read = 0; read <= query_.sources.size(); ++read) {
            all.inputs.push_back({.operation = scanOf(read, state)});
        }
        return all;
    }

    void addTriple(Node& join, const rdf::TriplePattern& triple,
                   std::optional<rdf::Variable> state) {
        const auto* property = std::ranges::find_if(properties, [&](const Property& each) {
            return std::get<rdf::Term>(triple.predicate).text.ends_with(each.name);
        });
        algebra::Scan scan = scanOf(property - properties.begin(), state);
        std::vector<Node> filters;
        const auto output = [&](const rdf::Argument& argument, std::size_t column) {
            const auto* given = std::get_if<rdf::Variable>(&argument);
            const rdf::Variable variable = given != nullptr ? *given : query_.variables.add("term");
            scan.outputs.push_back({variable, {.fixed = {"", ""}, .columns = {column}}});
            if (given == nullptr) {
                filters.push_back({.operation = algebra::Filter{algebra::call(
                                       algebra::Function::SameTerm,
                                       {algebra::valueOf(variable),
                                        algebra::valueOf(std::get<rdf::Term>(argument))})}});
            }
        };
        output(triple.subject, 0);
        output(triple.object, scan.read ? 1 : 2);
        join.inputs.push_back({.operation = std::move(scan)});
        join.inputs.insert(join.inputs.end(), filters.begin(), filters.end());
    }

    algebra::Query& query_;
};

algebra::Script compile(const std::string& text, Engine engine) {
    algebra::Model model{.prefixes = rdf::standardPrefixes(),
                         .streams = {{.name = "s"}, {.name = "t"}}};
    model.prefixes[""] = base;
    Warnings warnings;
    algebra::Script script = algebra::lowerScript(text, {.model = model}, warnings);
    for (const Property& property : properties) {
        script.reads.push_back({.sql = std::string(property.name),
                                .columns = {sql::ColumnType::Text, sql::ColumnType::Other},
                                .stream = std::string(property.stream)});
    }
    for (algebra::Query& query : script.queries) {
        if (engine == Engine::Incremental) {
            algebra::simplify(query);
        }
        Unfolding(query).apply(query.root);
        if (engine == Engine::Incremental) {
            algebra::simplify(query);
        }
    }
    return script;
}

class MemoryCursor final : public engine::Cursor {
public:
    MemoryCursor(std::vector<const Reading*> readings, std::size_t batchRows,
                 engine::TermPool& terms)
        : readings_(std::move(readings)), batchRows_(batchRows), terms_(terms) {}

    Instant fetch(engine::Rows& rows, std::size_t limit) override {
        const std::size_t end = std::min(readings_.size(), next_ + std::min(limit, batchRows_));
        for (; next_ < end; ++next_) {
            const Reading& reading = *readings_[next_];
            rows.append(reading.second * oneSecond,
                        std::array{terms_.fromTerm(named(fmt::format("k{}", reading.subject))),
                                   terms_.fromTerm(reading.value)});
        }
        return next_ == readings_.size() ? endOfTime : readings_[next_ - 1]->second * oneSecond - 1;
    }

private:
    std::vector<const Reading*> readings_;
    std::size_t batchRows_;
    engine::TermPool& terms_;
    std::size_t next_ = 0;
};

class MemoryDatabase final : public engine::Database {
public:
    MemoryDatabase(std::vector<Reading> readings, std::size_t batchRows, engine::TermPool& terms)
        : readings_(std::move(readings)), batchRows_(batchRows), terms_(terms) {
        for (const auto& [subject, limit] : {std::pair(0, "1"), {0, "3"}, {1, "2"}}) {
            readings_.push_back({0, "limit", subject, rdf::literal(limit, rdf::xsd::integer)});
            readings_.push_back({0, "type", subject, named("Probe")});
        }
    }

    std::unique_ptr<engine::Cursor> open(const algebra::Read& read, TimeRange range) override {
        std::vector<const Reading*> chosen;
        for (const Reading& reading : readings_) {
            const Instant time = reading.second * oneSecond;
            if (reading.property == read.sql && range.first <= time && time <= range.last) {
                chosen.push_back(&reading);
            }
        }
        return std::make_unique<MemoryCursor>(std::move(chosen), batchRows_, terms_);
    }

    std::optional<TimeRange> extent(const algebra::Source& source) override {
        std::optional<TimeRange> extent;
        for (const Reading& reading : readings_) {
            if (std::ranges::find(properties, reading.property, &Property::name)->stream ==
                source.name) {
                const Instant time = reading.second * oneSecond;
                extent = {extent ? extent->first : time, time};
            }
        }
        return extent;
    }

private:
    std::vector<Reading> readings_;
    std::size_t batchRows_;
    engine::TermPool& terms_;
};

std::string lineOf(Instant time, engine::Row row, const engine::TermPool& terms) {
    std::string line = std::to_string(time / oneSecond);
    for (const engine::Value& value : row) {
        const std::string text = value.bound() ? terms.toTerm(value).text : "-";
        line += text.starts_with(base) ? " :" + text.substr(base.size()) : " " + text;
    }
    return line;
}

class Lines {
public:
    void add(const engine::Rows& batch, const engine::TermPool& terms) {
        for (std::size_t i = 0; i < batch.size(); ++i) {
            EXPECT_TRUE(rows_.empty() || rows_.back().first <= batch.tag(i));
            rows_.emplace_back(batch.tag(i), lineOf(batch.tag(i), batch[i], terms));
        }
    }

    [[nodiscard]] bool allBefore(Instant time) const {
        return rows_.empty() || rows_.back().first < time;
    }

    std::vector<std::string> sorted() {
        std::ranges::sort(rows_);
        std::vector<std::string> lines(rows_.size());
        std::ranges::transform(rows_, lines.begin(), [](const auto& row) { return row.second; });
        return lines;
    }

private:
    std::vector<std::pair<Instant, std::string>> rows_;
};

std::vector<std::string> linesOf(engine::Evaluation& evaluation, std::size_t width,
                                 const RunOptions& options) {
    const TimeRange times = evaluation.schedule(options.period);
    const Duration length =
        options.sliceLength > 0 ? options.sliceLength : times.last - times.first + 1;
    Lines lines;
    for (Instant first = times.first; first <= times.last; first += length) {
        evaluation.run(
            times.within({first, first + length - 1}), width,
            [&](const engine::Rows& batch) { lines.add(batch, evaluation.workspace().terms()); });
    }
    if (options.peakBytes != nullptr) {
        *options.peakBytes = evaluation.workspace().budget().peak();
    }
    return lines.sorted();
}

struct LiveState {
    LiveState(const algebra::Plan& plan, const engine::LiveRun::Start& start)
        : workspace(RunOptions().memoryLimit, {}), run(plan, workspace, start) {}

    engine::Workspace workspace;
    engine::LiveRun run;
};

}  // namespace

algebra::Plan planOf(const std::string& query) {
    return unpack<algebra::Plan>(pack(algebra::makePlan(compile(query, Engine::Incremental))));
}

std::vector<std::string> run(const std::string& query, const std::vector<Reading>& readings,
                             const RunOptions& options) {
    engine::Workspace workspace(options.memoryLimit, {});
    MemoryDatabase database(readings, options.batchRows, workspace.terms());
    if (options.engine == Engine::Reference) {
        const algebra::Script script = compile(query, Engine::Reference);
        engine::ReferenceEvaluation evaluation(script, database, workspace);
        return linesOf(evaluation, script.queries.back().columns.size(), options);
    }
    const algebra::Plan plan = planOf(query);
    engine::IncrementalEvaluation evaluation(plan, database, workspace);
    return linesOf(evaluation, plan.queries.back().answer.size(), options);
}

LiveResult runLive(const std::string& query, const std::vector<Reading>& readings, Instant since,
                   const std::vector<Cycle>& cycles, std::size_t batchRows) {
    const algebra::Plan plan = planOf(query);
    LiveResult result{.checkpoint = since};
    Lines lines;
    std::unique_ptr<LiveState> state;
    for (const Cycle& cycle : cycles) {
        if (!state || cycle.rebuilds) {
            state = std::make_unique<LiveState>(
                plan,
                engine::LiveRun::Start{
                    .times = {result.checkpoint, endOfTime},
                    .countedUntil = state ? state->run.tail().countedUntil() : beginningOfTime});
        }
        engine::TermPool& terms = state->workspace.terms();
        const auto end = std::ranges::partition_point(readings, [&](const Reading& reading) {
            return reading.second * oneSecond < cycle.watermark;
        });
        MemoryDatabase database({readings.begin(), end}, batchRows, terms);
        const Instant newest =
            end == readings.begin() ? beginningOfTime : std::prev(end)->second * oneSecond;
        int pulses = 0;
        state->run.advance(
            database, {cycle.watermark, cycle.knowsSilence ? newest : endOfTime},
            [&](const engine::Rows& rows) { lines.add(rows, terms); },
            [&] { return ++pulses != cycle.pulses; });
        result.checkpoint = state->run.checkpointAt(cycle.watermark);
        EXPECT_TRUE(lines.allBefore(result.checkpoint));
        result.rowsIn += state->run.tail().takeRowCount();
        result.peakBytes = state->workspace.budget().peak();
    }
    result.lines = lines.sorted();
    return result;
}

}  // namespace starql::test
