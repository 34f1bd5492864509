// The run state of one step of a plan. See algebra/plan.hpp for the rows that flow between steps.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "algebra/plan.hpp"
#include "base/budget.hpp"
#include "base/interrupt.hpp"
#include "engine/feed.hpp"
#include "engine/rows.hpp"
#include "engine/term_pool.hpp"

namespace starql::engine {

class PulseCursor;

/// For each source, the times that its window now holds. Neither end ever moves backwards.
using Windows = std::span<const TimeRange>;

/// What an operator is built from, besides its step.
struct Wiring {
    std::vector<const Rows*> inputs;
    Rows& output;
    Account& memory;
    TermPool& terms;
    bool expires = false;  ///< Facts can leave the step's window.
};

class Operator {
public:
    explicit Operator(const Wiring& wiring) : output_(wiring.output) {}
    Operator(const Operator&) = delete;
    Operator& operator=(const Operator&) = delete;
    virtual ~Operator() = default;

    /// Consumes the inputs' current rows and appends the consequences to the output. A pulse may
    /// take several rounds, which never split a state.
    virtual void advance(Windows windows) = 0;

    /// The same, in a round that is not the last of its pulse. An operator that would have to
    /// retract some of its output holds it back until `advance`.
    virtual void absorb(Windows windows) { advance(windows); }

    /// Whether it can do without the static rows that are still to come.
    [[nodiscard]] virtual bool satisfied() const { return false; }

    /// Without new input, the output stays empty until this fact has left the step's window.
    [[nodiscard]] virtual Instant oldestFact() const { return endOfTime; }

protected:
    Rows& output() { return output_; }

private:
    Rows& output_;
};

using OperatorPtr = std::unique_ptr<Operator>;

/// `feed` gives the rows of a stream.
OperatorPtr makeScan(const algebra::ScanStep& step, const algebra::QueryPlan& query,
                     const Feed& feed, const Wiring& wiring);
/// `table` holds the rows that each round has of a static read.
OperatorPtr makeStaticScan(const algebra::ScanStep& step, const Rows& table, const Wiring& wiring);
OperatorPtr makePulse(const PulseCursor& pulses, const Wiring& wiring);
OperatorPtr makeLifetime(TimeRange pulses, const Wiring& wiring);

OperatorPtr makeOperator(const algebra::ValuesStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::FilterStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::ExtendStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::SeriesStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::UnionStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::JoinStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::WindowStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::PresenceStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::TallyStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::DistinctStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::RankStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::OrdinalStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::GroupStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::ChainStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::ThresholdStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::SliceStep& step, const Wiring& wiring);
OperatorPtr makeOperator(const algebra::FixpointStep& step, const Wiring& wiring);

/// Of any step that needs nothing but its inputs.
OperatorPtr makeInner(const algebra::StepKind& step, const Wiring& wiring);

/// Calls `body(row, tag)` for each row, and lets an interrupt in between. It must not add to
/// `rows`.
template <typename Body>
void forEach(const Rows& rows, Body body) {
    const RowsToRead all = rows.all();
    const Value* row = all.values;
    for (const std::int64_t tag : std::span(all.tags, all.size)) {
        checkInterrupt();
        body(Row(row, all.width), tag);
        row += all.width;
    }
}

}  // namespace starql::engine
