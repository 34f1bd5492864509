#include "engine/incremental.hpp"

#include <chrono>
#include <deque>

#include "algebra/print_plan.hpp"
#include "algebra/step_kinds.hpp"
#include "base/overloaded.hpp"
#include "engine/answer.hpp"
#include "engine/clock_dependence.hpp"
#include "engine/operators/operator.hpp"
#include "engine/static_tables.hpp"
#include "rdf/xsd.hpp"

namespace starql::engine {
namespace {

constexpr std::int64_t maxUnchangedPulses = 100'000'000;
/// How many such pulses are evaluated between two looks at how many are to come.
constexpr std::int64_t pulsesPerLook = 1024;

/// One query over one range of pulses, from empty state.
class QueryRun final : public Cursor {
public:
    QueryRun(Evaluation& evaluation, std::size_t index, const algebra::QueryPlan& plan,
             Evaluation::Pulses pulses, std::span<StepStatistics> statistics, bool timed)
        : evaluation_(evaluation),
          index_(index),
          plan_(plan),
          pulses_(evaluation.openPulses(index, pulses.range)),
          firstEmitted_(pulses.firstEmitted),
          statistics_(statistics),
          timed_(timed),
          tables_(plan, evaluation.workspace().batchRows()),
          answer_(plan, evaluation.workspace().terms(), &account("the answer")),
          clock_(plan.steps),
          targets_(plan.sources.size()),
          windows_(plan.sources.size()) {
        for (const algebra::Step& step :
             std::span(plan.steps).first(plan.steps.size() - (answer_.multiplies() ? 1 : 0))) {
            addStage(step);
        }
    }

    Instant fetch(Rows& rows, std::size_t limit) override {
        const Duration offset = plan_.timing.stampOffset;
        const std::size_t full = rows.size() + limit;
        // Returning now and then, rows or not, lets a leader see to its workers. Midway through an
        // instant, no row and no progress would mean that it must wait.
        for (std::size_t count = 0; rows.size() < full && (count < limit || pulses_.midway());
             ++count) {
            if (!answer_.emitting()) {
                if (!pulses_.find() || !moveWindows() || pulses_.time() >= evaluation_.pause()) {
                    break;
                }
                answer_.settle(pulses_.time() >= firstEmitted_);
            }
            const std::size_t before = rows.size();
            answer_.give(pulses_.time() + offset, rows, evaluation_.workspace().batchRows());
            statistics_.back().rows += answer_.multiplies() ? rows.size() - before : 0;
            if (answer_.emitting()) {
                break;
            }
            leavePulse();
        }
        if (!pulses_.exhausted()) {
            return std::min(pulses_.time() + offset, endOfTime) - 1;
        }
        for (std::size_t i = 0; i < stages_.size(); ++i) {
            statistics_[i].peakBytes = stages_[i].memory.peak();
        }
        return endOfTime;
    }

private:
    struct Stage {
        Account& memory;
        Rows output;
        std::optional<std::size_t> window;  ///< Whose moving makes the operator retract rows.
        bool whole;                         ///< As in `StaticTables`.
        bool constant;  ///< No round after those with static rows changes its output.
        OperatorPtr implementation;
    };

    struct Input {
        std::size_t source;
        std::optional<std::size_t> read;
        std::size_t window;
        Feed feed;
    };

    Account& account(const std::string& owner) {
        return evaluation_.workspace().account(
            plan_.name.empty() ? owner : fmt::format("{} of \"{}\"", owner, plan_.name));
    }

    void addStage(const algebra::Step& step) {
        Account& memory =
            account(fmt::format("operator {} ({})", stages_.size() + 1, algebra::nameOf(step)));
        const bool constant =
            !algebra::followsTime(step.kind) &&
            std::ranges::all_of(step.inputs, [&](std::size_t in) { return stages_[in].constant; });
        stages_.push_back({memory, Rows(step.columns.size(), &memory),
                           algebra::expiresWith(step.kind, plan_.sources),
                           tables_.isWhole(stages_.size()), constant});
        Wiring wiring{.output = stages_.back().output,
                      .memory = memory,
                      .terms = evaluation_.workspace().terms(),
                      .expires = stages_.back().window.has_value()};
        for (const std::size_t input : step.inputs) {
            wiring.inputs.push_back(&stages_[input].output);
        }
        stages_.back().implementation = match(
            step.kind,
            [&](const algebra::ScanStep& scan) {
                return scan.source
                           ? makeScan(scan, plan_, feedOf(*scan.source, scan.read, memory), wiring)
                           : makeStaticScan(scan, tableOf(scan.read, memory), wiring);
            },
            [&](const algebra::PulseStep&) { return makePulse(pulses_, wiring); },
            [&](const algebra::LifetimeStep&) {
                return makeLifetime(evaluation_.lifetimes()[index_], wiring);
            },
            [&](const auto&) { return makeInner(step.kind, wiring); });
    }

    const Feed& feedOf(std::size_t source, std::optional<std::size_t> read, Account& memory) {
        for (const Input& input : inputs_) {
            if (input.source == source && input.read == read) {
                return input.feed;
            }
        }
        inputs_.push_back(
            {source, read, algebra::windowOf(plan_.sources, source),
             Feed(evaluation_.openInput(index_, source, read, pulses_),
                  Rows(evaluation_.widthOf(index_, source, read), &memory),
                  evaluation_.workspace().batchRows(), plan_.sources[source].window.lag)});
        return inputs_.back().feed;
    }

    const Rows& tableOf(std::optional<std::size_t> read, Account& memory) {
        const Rows* known = tables_.find(read);
        return known != nullptr
                   ? *known
                   : tables_.add(read, evaluation_.openInput(index_, std::nullopt, read, pulses_),
                                 evaluation_.widthOf(index_, std::nullopt, read), &memory);
    }

    /// Brings every operator to the pulse, in rounds of at most a batch for each input, so that a
    /// long window is never held just to be filled. Returns false if an input must wait, and
    /// can then be called again.
    bool moveWindows() {
        for (std::size_t source = 0; source < targets_.size(); ++source) {
            targets_[source] = pulses_.window(source);
        }
        for (reached_.clear();; reached_ = windows_) {
            checkInterrupt();
            std::ranges::copy(targets_, windows_.begin());
            for (Input& input : inputs_) {
                Instant& last = windows_[input.window].last;
                last = std::min(last, input.feed.prepare(targets_[input.window]));
            }
            for (Input& input : inputs_) {
                input.feed.take(windows_[input.window].last);
                newFacts_ = newFacts_ || input.feed.current().size > 0;
            }
            const bool continues = tables_.continues();
            advanceStages(continues);
            if (!continues && (windows_ == targets_ || windows_ == reached_)) {
                return windows_ == targets_;
            }
        }
    }

    /// `continues` says that static rows are still to come.
    void advanceStages(bool continues) {
        using Clock = std::chrono::steady_clock;
        const bool filled = windows_ == targets_;
        const bool staticDone = std::exchange(staticDone_, !continues);
        std::size_t next = 0;
        for (Stage& stage : stages_) {
            const std::size_t step = next++;
            stage.output.clear();
            if (stage.constant && staticDone) {
                continue;
            }
            const Clock::time_point start = timed_ ? Clock::now() : Clock::time_point();
            if ((continues && !stage.whole) || (!filled && !stage.constant)) {
                stage.implementation->absorb(windows_);
            } else {
                stage.implementation->advance(windows_);
            }
            clock_.note(step, stage.output);
            StepStatistics& statistics = statistics_[step];
            statistics.rows += stage.output.size();
            if (timed_) {
                statistics.nanoseconds += std::chrono::nanoseconds(Clock::now() - start).count();
            }
        }
        answer_.apply([&](std::size_t index) -> const Rows& { return stages_[index].output; });
        if (!tables_.empty()) {
            std::vector<bool> satisfied(plan_.steps.size());
            for (std::size_t i = 0; i < stages_.size(); ++i) {
                satisfied[i] = stages_[i].implementation->satisfied();
            }
            tables_.next(satisfied);
        }
    }

    /// Skips the pulses that would give nothing.
    void leavePulse() {
        const bool unchanged = !std::exchange(newFacts_, false);
        const bool idle = unchanged && answer_.silent() && !clock_.holds();
        unchangedPulses_ = unchanged && !idle ? unchangedPulses_ + 1 : 0;
        if (unchangedPulses_ == pulsesPerLook) {
            unchangedPulses_ = 0;
            checkPulsesAhead();
        }
        pulses_.next(idle ? nextChange() : beginningOfTime);
    }

    /// None of those before the next change can be skipped, so there is no need to wait for them.
    void checkPulsesAhead() const {
        const std::optional<Grid> grid = algebra::pulseGrid(plan_.timing, plan_.sources);
        const Instant end = std::min({nextChange(), pulses_.range().last, evaluation_.pause()});
        if (grid && (end - pulses_.time()) / grid->step > maxUnchangedPulses) {
            throw Error(ErrorCode::LimitExceeded,
                        "query would be evaluated at more than {} pulses with the same facts",
                        maxUnchangedPulses)
                .detail(
                    fmt::format("No fact enters or leaves a window for {} pulses after {}.",
                                (end - pulses_.time()) / grid->step,
                                rdf::printed(rdf::appendDateTime, rdf::Moment{pulses_.time(), 0})))
                .hint(
                    "Use a longer slide, ISTREAM, or since and until. Look for a stray timestamp.");
        }
    }

    /// The first instant at which a fact enters a window or one that is held leaves it. Numbered
    /// windows are left to the pulse cursor.
    [[nodiscard]] Instant nextChange() const {
        Instant next = endOfTime + 1;
        for (const Input& input : inputs_) {
            if (const algebra::Window& window = plan_.sources[input.source].window;
                !window.numbered()) {
                next = std::min(next, window.reaches(input.feed.nextTime()));
            }
        }
        for (const Stage& stage : stages_) {
            if (stage.window && !plan_.sources[*stage.window].window.numbered()) {
                next = std::min(next, plan_.sources[*stage.window].window.passes(
                                          stage.implementation->oldestFact()));
            }
        }
        return next;
    }

    Evaluation& evaluation_;
    std::size_t index_;
    const algebra::QueryPlan& plan_;
    PulseCursor pulses_;
    Instant firstEmitted_;
    std::span<StepStatistics> statistics_;
    bool timed_;

    // Operators refer to these, so they must not move.
    std::deque<Input> inputs_;
    StaticTables tables_;
    std::deque<Stage> stages_;
    Answer answer_;
    ClockDependence clock_;
    std::vector<TimeRange> targets_;    ///< The windows at the pulse,
    std::vector<TimeRange> windows_;    ///< as far as this round fills them,
    std::vector<TimeRange> reached_;    ///< and as far as the last one did.
    bool staticDone_ = false;           ///< The last round with static rows is over.
    bool newFacts_ = false;             ///< Since the last pulse.
    std::int64_t unchangedPulses_ = 0;  ///< Evaluated in a row, and since the last look ahead.
};

}  // namespace

std::vector<std::string> iriPrefixesOf(const algebra::Plan& plan) {
    std::vector<std::string> prefixes;
    for (const algebra::QueryPlan& query : plan.queries) {
        for (const algebra::Step& step : query.steps) {
            if (const auto* scan = std::get_if<algebra::ScanStep>(&step.kind)) {
                for (const mapping::TermMap& output : scan->outputs) {
                    if (auto prefix = numberedPrefix(output)) {
                        prefixes.push_back(std::move(*prefix));
                    }
                }
            }
        }
    }
    return prefixes;
}

IncrementalEvaluation::IncrementalEvaluation(const algebra::Plan& plan, Database& database,
                                             Workspace& workspace, bool timed)
    : Evaluation(plan.queries, plan.reads, database, workspace), plan_(plan), timed_(timed) {
    for (const algebra::QueryPlan& query : plan.queries) {
        statistics_.emplace_back(query.steps.size());
    }
}

std::unique_ptr<Cursor> IncrementalEvaluation::evaluate(std::size_t query, Pulses pulses) {
    return std::make_unique<QueryRun>(*this, query, plan_.queries[query], pulses,
                                      statistics_[query], timed_);
}

}  // namespace starql::engine
