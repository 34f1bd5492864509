#include "engine/scenario.hpp"

#include <gtest/gtest.h>

#include "algebra/planner.hpp"
#include "algebra/simplify.hpp"
#include "base/archive.hpp"
#include "base/indexes.hpp"
#include "engine/incremental.hpp"
#include "engine/live.hpp"
#include "engine/query_generator.hpp"
#include "engine/reference.hpp"

namespace starql::test {
namespace {

algebra::Script compile(const Scenario& scenario, Engine engine) {
    algebra::Script script = scenario.lower();
    for (algebra::Query& query : script.queries) {
        if (engine == Engine::Incremental) {
            algebra::simplify(query);
        }
        scenario.unfold(query, script.reads);
        if (engine == Engine::Incremental) {
            algebra::simplify(query);
        }
    }
    return script;
}

class MemoryCursor final : public engine::Cursor {
public:
    MemoryCursor(std::vector<StoredRow> stored, std::size_t batchRows, engine::TermPool& terms)
        : stored_(std::move(stored)), batchRows_(batchRows), terms_(terms) {}

    Instant fetch(engine::Rows& rows, std::size_t limit) override {
        const std::size_t end = std::min(stored_.size(), next_ + std::min(limit, batchRows_));
        std::vector<engine::Value> row(rows.width());
        for (; next_ < end; ++next_) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                const std::optional<rdf::Term>& term = stored_[next_].values.at(i);
                row[i] = term ? terms_.fromTerm(*term) : engine::Value();
            }
            rows.append(stored_[next_].time, engine::Row(row));
        }
        return next_ == stored_.size() ? endOfTime : stored_[next_ - 1].time - 1;
    }

private:
    std::vector<StoredRow> stored_;
    std::size_t batchRows_;
    engine::TermPool& terms_;
    std::size_t next_ = 0;
};

/// Has the streams' rows up to the time `last`.
class MemoryDatabase final : public engine::Database {
public:
    MemoryDatabase(const Scenario& scenario, Instant last, std::size_t batchRows,
                   engine::TermPool& terms)
        : scenario_(scenario),
          arrivals_(scenario.arrivals()),
          last_(last),
          batchRows_(batchRows),
          terms_(terms) {
        std::erase_if(arrivals_, [&](const auto& arrival) { return arrival.time > last; });
    }

    std::unique_ptr<engine::Cursor> open(const algebra::Read& read, TimeRange range) override {
        return std::make_unique<MemoryCursor>(
            scenario_.rowsOf(read, read.stream.empty() ? range : range.within({.last = last_})),
            batchRows_, terms_);
    }

    std::optional<TimeRange> extent(const algebra::Source& source) override {
        std::optional<TimeRange> extent;
        for (const auto& [stream, time] : arrivals_) {
            if (stream == source.name) {
                extent = {extent ? extent->first : time, time};
            }
        }
        return extent;
    }

    [[nodiscard]] Instant newest() const {
        return arrivals_.empty() ? beginningOfTime : arrivals_.back().time;
    }

private:
    const Scenario& scenario_;
    std::vector<Scenario::Arrival> arrivals_;
    Instant last_;
    std::size_t batchRows_;
    engine::TermPool& terms_;
};

std::string lineOf(Instant time, engine::Row row, const engine::TermPool& terms) {
    std::string line = std::to_string(time / oneSecond);
    for (const engine::Value& value : row) {
        const std::string text = value.bound() ? terms.toTerm(value).text : "-";
        line += text.starts_with(exampleNamespace) ? " :" + text.substr(exampleNamespace.size())
                                                   : " " + text;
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

/// Where the timeline of a LARS program begins, as the server finds it. Empty if there is none.
std::vector<Instant> originsOf(const Scenario& scenario, const algebra::Plan& plan) {
    engine::Workspace workspace(RunOptions().memoryLimit, {});
    MemoryDatabase database(scenario, endOfTime, 1, workspace.terms());
    engine::IncrementalEvaluation history(plan, database, workspace);
    std::vector<Instant> origins;
    if (plan.queries.back().timing.timeline && !history.schedule({}).empty()) {
        origins.assign(plan.queries.size(), history.lifetimes().front().first);
    }
    return origins;
}

struct LiveState {
    LiveState(const algebra::Plan& plan, const engine::LiveRun::Start& start)
        : workspace(RunOptions().memoryLimit, {}), run(plan, workspace, start) {}

    engine::Workspace workspace;
    engine::LiveRun run;
};

}  // namespace

std::size_t share(std::vector<algebra::Read>& reads, const algebra::Read& read) {
    const std::size_t index = indexOf(reads, read);
    if (index == reads.size()) {
        reads.push_back(read);
    }
    return index;
}

algebra::Plan planOf(const Scenario& scenario) {
    return unpack<algebra::Plan>(pack(algebra::makePlan(compile(scenario, Engine::Incremental))));
}

std::vector<std::string> run(const Scenario& scenario, const RunOptions& options) {
    engine::Workspace workspace(options.memoryLimit, {});
    MemoryDatabase database(scenario, endOfTime, options.batchRows, workspace.terms());
    if (options.engine == Engine::Reference) {
        const algebra::Script script = compile(scenario, Engine::Reference);
        engine::ReferenceEvaluation evaluation(script, database, workspace);
        return linesOf(evaluation, script.queries.back().columns.size(), options);
    }
    const algebra::Plan plan = planOf(scenario);
    engine::IncrementalEvaluation evaluation(plan, database, workspace);
    return linesOf(evaluation, plan.queries.back().answer.size(), options);
}

LiveResult runLive(const Scenario& scenario, Instant since, const std::vector<Cycle>& cycles,
                   std::size_t batchRows) {
    const algebra::Plan plan = planOf(scenario);
    LiveResult result{.checkpoint = since};
    Lines lines;
    std::unique_ptr<LiveState> state;
    for (const Cycle& cycle : cycles) {
        if (!state || cycle.rebuilds) {
            state = std::make_unique<LiveState>(
                plan,
                engine::LiveRun::Start{
                    .times = {result.checkpoint, endOfTime},
                    .origins = originsOf(scenario, plan),
                    .countedUntil = state ? state->run.tail().countedUntil() : beginningOfTime});
        }
        engine::TermPool& terms = state->workspace.terms();
        MemoryDatabase database(scenario, cycle.watermark - 1, batchRows, terms);
        int pulses = 0;
        state->run.advance(
            database, {cycle.watermark, cycle.knowsSilence ? database.newest() : endOfTime},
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

std::vector<Cycle> generateCycles(Instant first, Instant last, Duration unit) {
    std::vector<Cycle> cycles;
    for (Instant time = first + between(0, 20) * unit; time < last - 1;
         time += between(1, 9) * unit) {
        cycles.push_back({.watermark = time + between(-1, 1),
                          .pulses = chance(20) ? between(1, 3) : 0,
                          .rebuilds = chance(15),
                          .knowsSilence = chance(50)});
    }
    cycles.push_back({.watermark = last});
    return cycles;
}

}  // namespace starql::test
