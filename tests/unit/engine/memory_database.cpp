#include "engine/memory_database.hpp"

#include <array>
#include <map>

#include <gtest/gtest.h>

#include "algebra/cascade.hpp"
#include "algebra/planner.hpp"
#include "algebra/simplify.hpp"
#include "base/archive.hpp"
#include "base/indexes.hpp"
#include "engine/incremental.hpp"
#include "engine/live.hpp"
#include "engine/reference.hpp"

namespace starql::test {
namespace {

using algebra::Node;

constexpr std::string_view base = "http://example.org/";

/// Subject, object and rank.
constexpr std::size_t rankedWidth = 3;

struct Property {
    std::string_view name;
    std::string_view stream;
};

constexpr std::array<Property, 5> properties{
    {{"a", "s"}, {"b", "s"}, {"c", "t"}, {"limit", ""}, {"type", ""}}};

rdf::Term named(std::string_view local) {
    return rdf::iri(fmt::format("{}{}", base, local));
}

std::string_view streamOf(const Reading& reading) {
    return std::ranges::find(properties, reading.property, &Property::name)->stream;
}

/// Stands in for unfolding: a scan of (subject, object) rows for each triple. The SQL of a read is
/// the name of its property, or nothing for the elements of a stream.
class Unfolding {
public:
    Unfolding(algebra::Query& query, std::vector<algebra::Read>& reads)
        : query_(query), reads_(reads) {
        for (algebra::Source& source : query.sources) {
            if (!source.query && source.window.watchesElements()) {
                source.elements = readOf({.stream = source.name});
            }
        }
    }

    void apply(Node& node) {
        for (Node& input : node.inputs) {
            apply(input);
        }
        if (const auto* states = node.as<algebra::States>()) {
            node.inputs.push_back(anyFact(states->state));
        } else if (const auto* pattern = node.as<algebra::Pattern>()) {
            Node join{.operation = algebra::Join{}};
            for (const rdf::TriplePattern& triple : pattern->triples) {
                addTriple(join, triple, *pattern);
            }
            algebra::Distinct outputs{pattern->outputs};
            if (pattern->state) {
                outputs.variables.push_back(*pattern->state);
            }
            node = algebra::over(std::move(outputs), std::move(join));
        }
    }

private:
    std::size_t readOf(const algebra::Read& read) {
        if (std::ranges::count(reads_, read) == 0) {
            reads_.push_back(read);
        }
        return std::ranges::find(reads_, read) - reads_.begin();
    }

    /// Another query takes the place of `t`.
    std::vector<algebra::Scan> scansOf(const Property& property, const algebra::Pattern& pattern) {
        algebra::Read read{.sql = std::string(property.name),
                           .columns = {sql::ColumnType::Text, sql::ColumnType::Other},
                           .stream = std::string(property.stream)};
        std::vector<algebra::Scan> scans;
        if (property.stream.empty() && !(pattern.graph && pattern.graph->names)) {
            scans.push_back({.read = readOf(read)});
        }
        for (const std::size_t index :
             pattern.graph ? pattern.graph->sources : indexesBelow(query_.sources.size())) {
            const algebra::Source& source = query_.sources[index];
            read.columns.resize(source.window.numbered() ? rankedWidth : rankedWidth - 1);
            if (property.stream == (source.query ? "t" : source.name)) {
                scans.push_back({.source = index,
                                 .read = source.query ? std::nullopt : std::optional(readOf(read)),
                                 .state = pattern.state});
            }
        }
        return scans;
    }

    Node anyFact(rdf::Variable state) {
        Node all{.operation = algebra::Union{}};
        for (const Property& property : properties) {
            for (const algebra::Scan& scan : scansOf(property, {.state = state})) {
                if (scan.source) {
                    all.inputs.push_back({.operation = scan});
                }
            }
        }
        return all;
    }

    /// A variable as predicate matches any property, and is not bound.
    void addTriple(Node& join, const rdf::TriplePattern& triple, const algebra::Pattern& pattern) {
        std::vector<Node> filters;
        const auto variableFor = [&](const rdf::Argument& argument) {
            const auto* given = std::get_if<rdf::Variable>(&argument);
            const rdf::Variable variable = given != nullptr ? *given : query_.variables.add("term");
            if (given == nullptr) {
                filters.push_back({.operation = algebra::Filter{algebra::call(
                                       algebra::Function::SameTerm,
                                       {algebra::valueOf(variable),
                                        algebra::valueOf(std::get<rdf::Term>(argument))})}});
            }
            return variable;
        };
        const rdf::Variable subject = variableFor(triple.subject);
        const rdf::Variable object = variableFor(triple.object);
        const auto* predicate = std::get_if<rdf::Term>(&triple.predicate);
        Node any{.operation = algebra::Union{}};
        for (const Property& property : properties) {
            if (predicate != nullptr && !predicate->text.ends_with(property.name)) {
                continue;
            }
            for (algebra::Scan& scan : scansOf(property, pattern)) {
                scan.outputs = {{subject, {.fixed = {"", ""}, .columns = {0}}},
                                {object, {.fixed = {"", ""}, .columns = {scan.read ? 1U : 2U}}}};
                any.inputs.push_back({.operation = std::move(scan)});
            }
        }
        join.inputs.push_back(any.inputs.size() == 1 ? any.inputs.front() : any);
        join.inputs.insert(join.inputs.end(), filters.begin(), filters.end());
    }

    algebra::Query& query_;
    std::vector<algebra::Read>& reads_;
};

algebra::Script compile(const std::string& text, Engine engine) {
    algebra::Model model{.prefixes = rdf::standardPrefixes(),
                         .streams = {{.name = "s"}, {.name = "t"}}};
    model.prefixes[""] = base;
    const Statements statements = statementsOf(text);
    if (!statements.derived.empty()) {
        model.queries.push_back({.name = "derived", .text = statements.derived});
    }
    Warnings warnings;
    algebra::Script script = algebra::lowerScript(statements.last, {.model = model}, warnings);
    for (algebra::Query& query : script.queries) {
        if (engine == Engine::Incremental) {
            algebra::simplify(query);
        }
        Unfolding(query, script.reads).apply(query.root);
        if (engine == Engine::Incremental) {
            algebra::simplify(query);
        }
    }
    return script;
}

struct RankedReading {
    const Reading* reading;
    std::int64_t rank;
};

class MemoryCursor final : public engine::Cursor {
public:
    MemoryCursor(std::vector<RankedReading> readings, std::size_t batchRows,
                 engine::TermPool& terms)
        : readings_(std::move(readings)), batchRows_(batchRows), terms_(terms) {}

    Instant fetch(engine::Rows& rows, std::size_t limit) override {
        const std::size_t end = std::min(readings_.size(), next_ + std::min(limit, batchRows_));
        for (; next_ < end; ++next_) {
            const auto [reading, rank] = readings_[next_];
            const std::array row{terms_.fromTerm(named(fmt::format("k{}", reading->subject))),
                                 terms_.fromTerm(reading->value), engine::Value::integer(rank)};
            rows.append(reading->second * oneSecond, engine::Row(row).first(rows.width()));
        }
        return next_ == readings_.size() ? endOfTime
                                         : readings_[next_ - 1].reading->second * oneSecond - 1;
    }

private:
    std::vector<RankedReading> readings_;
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
        std::vector<RankedReading> chosen;
        std::map<Instant, std::int64_t> counts;
        for (const Reading& reading : readings_) {
            const Instant time = reading.second * oneSecond;
            if (range.first <= time && time <= range.last && streamOf(reading) == read.stream) {
                ++counts[time];
                if (read.sql.empty() || read.sql == reading.property) {
                    chosen.push_back({&reading, counts[time]});
                }
            }
        }
        return std::make_unique<MemoryCursor>(std::move(chosen), batchRows_, terms_);
    }

    std::optional<TimeRange> extent(const algebra::Source& source) override {
        std::optional<TimeRange> extent;
        for (const Reading& reading : readings_) {
            if (streamOf(reading) == source.name) {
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
