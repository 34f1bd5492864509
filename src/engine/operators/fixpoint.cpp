// The operator of recursion.
#include <deque>

#include "engine/operators/operator.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {
namespace {

/// Feeds each change of its result back into the body, whose operators are incremental, so a new
/// row is joined once. Counting derivations cannot tell when a row goes, as rows in a cycle derive
/// each other. So a row that loses any derivation is retracted with all its consequences, and comes
/// back if one is left after that (delete and rederive).
class Fixpoint final : public Operator {
public:
    Fixpoint(const algebra::FixpointStep& step, const Wiring& wiring)
        : Operator(wiring),
          step_(step),
          inputs_(wiring.inputs),
          rows_(step.columns.size(), &wiring.memory),
          feedback_(step.columns.size(), &wiring.memory),
          waiting_(&wiring.memory),
          touched_(&wiring.memory) {
        for (const algebra::Step& part : step.body) {
            Wiring own{.output = outputs_.emplace_back(part.columns.size(), &wiring.memory),
                       .memory = wiring.memory,
                       .terms = wiring.terms};
            for (const std::size_t input : part.inputs) {
                own.inputs.push_back(&outputs_[input]);
            }
            operators_.push_back(std::holds_alternative<algebra::LoopStep>(part.kind)
                                     ? nullptr
                                     : makeInner(part.kind, own));
        }
    }

    void advance(Windows windows) override {
        if (std::ranges::all_of(inputs_, &Rows::empty)) {
            return;
        }
        runBody(windows, true);
        while (!feedback_.empty() || admitDerived()) {
            runBody(windows, false);
        }
        publish();
    }

private:
    struct State {
        std::int64_t derivations = 0;
        bool member = false;     ///< As far as the body knows, or is about to.
        bool published = false;  ///< As far as the output does.
        bool touched = false;
    };

    /// Leaves in `feedback_` the members that lost a derivation.
    void runBody(Windows windows, bool readsInputs) {
        for (std::size_t i = 0; i < operators_.size(); ++i) {
            Rows& rows = outputs_[i];
            rows.clear();
            const auto* loop = std::get_if<algebra::LoopStep>(&step_.body[i].kind);
            if (loop == nullptr) {
                operators_[i]->advance(windows);
            } else if (!loop->input || readsInputs) {
                forEach(loop->input ? *inputs_[*loop->input] : feedback_,
                        [&](Row row, std::int64_t change) { rows.append(change, row); });
            }
        }
        feedback_.clear();
        forEach(outputs_.back(), [&](Row row, std::int64_t change) { count(row, change); });
    }

    void count(Row row, std::int64_t change) {
        const Slot slot = rows_.insert(row, step_.columns).slot;
        State& state = rows_.at(slot);
        state.derivations += change;
        if (!std::exchange(state.touched, true)) {
            touched_.push_back(slot);
        }
        if (change < 0 && std::exchange(state.member, false)) {
            feedback_.append(-1, rows_[slot]);
        }
        if (!state.member) {
            waiting_.push_back(slot);
        }
    }

    /// Once no retraction is under way, every derivation that is left rests on members.
    bool admitDerived() {
        for (const Slot slot : waiting_) {
            checkInterrupt();
            State& state = rows_.at(slot);
            if (state.derivations > 0 && !std::exchange(state.member, true)) {
                feedback_.append(1, rows_[slot]);
            }
        }
        waiting_.clear();
        return !feedback_.empty();
    }

    void publish() {
        for (const Slot slot : touched_) {
            checkInterrupt();
            State& state = rows_.at(slot);
            state.touched = false;
            if (std::exchange(state.published, state.member) != state.member) {
                output().append(state.member ? 1 : -1, rows_[slot]);
            }
            if (!state.member) {
                rows_.erase(slot);
            }
        }
        touched_.clear();
    }

    const algebra::FixpointStep& step_;
    std::vector<const Rows*> inputs_;
    std::deque<Rows> outputs_;            ///< Of the body's steps.
    std::vector<OperatorPtr> operators_;  ///< Likewise; null for a `LoopStep`.
    RowMap<State> rows_;
    Rows feedback_;
    std::pmr::vector<Slot> waiting_;  ///< Rows that are no members and may have a derivation.
    std::pmr::vector<Slot> touched_;
};

}  // namespace

OperatorPtr makeOperator(const algebra::FixpointStep& step, const Wiring& wiring) {
    return std::make_unique<Fixpoint>(step, wiring);
}

}  // namespace starql::engine
