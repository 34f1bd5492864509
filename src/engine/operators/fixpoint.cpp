// The operator of recursion.
#include <deque>

#include "base/indexes.hpp"
#include "engine/derivation_limit.hpp"
#include "engine/operators/operator.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {
namespace {

/// A set within a recursion. Counting derivations cannot tell when a row goes, as rows in a cycle
/// derive each other. So a row that loses any derivation is retracted with all its consequences,
/// and comes back if one is left after that (delete and rederive).
class DerivedSet {
public:
    DerivedSet(ColumnList columns, std::pmr::memory_resource* memory)
        : columns_(columns), rows_(columns.size(), memory), waiting_(memory), touched_(memory) {}

    [[nodiscard]] std::size_t members() const { return members_; }

    /// Retracts to `losses`, unless it is null, each member that loses a derivation.
    void count(const Rows& derivations, Rows* losses) {
        forEach(derivations, [&](Row row, std::int64_t change) {
            const Slot slot = rows_.insert(row, columns_).slot;
            rows_.at(slot).derivations += change;
            if (!rows_.at(slot).member) {
                wait(slot);
            } else if (change < 0 && losses != nullptr) {
                retract(slot, *losses);
            }
        });
    }

    void retractAll(Rows& changes) {
        for (const Slot slot : rows_) {
            checkInterrupt();
            retract(slot, changes);
        }
    }

    /// Once no retraction is under way, every derivation that is left rests on members.
    void admit(Rows& changes) {
        for (const Slot slot : waiting_) {
            checkInterrupt();
            State& state = rows_.at(slot);
            state.waiting = false;
            if (state.derivations > 0) {
                state.member = true;
                ++members_;
                changes.append(1, rows_[slot]);
            }
        }
        waiting_.clear();
    }

    /// Ends a round, and gives its net changes to `output` unless that is null.
    void settle(Rows* output) {
        for (const Slot slot : touched_) {
            checkInterrupt();
            State& state = rows_.at(slot);
            state.touched = false;
            if (std::exchange(state.settled, state.member) != state.member && output != nullptr) {
                output->append(state.member ? 1 : -1, rows_[slot]);
            }
            if (!state.member) {
                rows_.erase(slot);
            }
        }
        touched_.clear();
    }

private:
    struct State {
        std::int64_t derivations = 0;
        bool member = false;   ///< As far as the body knows, or is about to.
        bool settled = false;  ///< It was one at the end of the last round.
        bool waiting = false;
        bool touched = false;
    };

    void retract(Slot slot, Rows& changes) {
        rows_.at(slot).member = false;
        --members_;
        changes.append(-1, rows_[slot]);
        wait(slot);
    }

    void wait(Slot slot) {
        State& state = rows_.at(slot);
        if (!std::exchange(state.waiting, true)) {
            waiting_.push_back(slot);
        }
        if (!std::exchange(state.touched, true)) {
            touched_.push_back(slot);
        }
    }

    ColumnList columns_;
    RowMap<State> rows_;
    std::pmr::vector<Slot> waiting_;  ///< Rows that are no members and may have a derivation.
    std::pmr::vector<Slot> touched_;
    std::size_t members_ = 0;
};

/// Sums the changes of an input over the rounds of a pulse.
class NetChanges {
public:
    NetChanges(const Rows& input, std::pmr::memory_resource* memory)
        : input_(input), columns_(indexesBelow(input.width())), sums_(input.width(), memory) {}

    void absorb() {
        forEach(input_, [&](Row row, std::int64_t change) {
            std::int64_t& sum = sums_.at(sums_.insert(row, columns_).slot);
            changed_ -= sum != 0 ? 1 : 0;
            sum += change;
            changed_ += sum != 0 ? 1 : 0;
        });
        if (empty()) {
            sums_.clear();
        }
    }

    [[nodiscard]] bool empty() const { return changed_ == 0; }

    void moveTo(Rows& rows) {
        for (Slot slot = 0; slot < sums_.slots(); ++slot) {
            checkInterrupt();
            if (sums_.at(slot) != 0) {
                rows.append(sums_.at(slot), sums_[slot]);
            }
        }
        sums_.clear();
        changed_ = 0;
    }

private:
    const Rows& input_;
    algebra::Columns columns_;
    RowMap<std::int64_t> sums_;
    std::size_t changed_ = 0;
};

/// Feeds each change of its result back into the body, whose operators are incremental, so a new
/// row is joined once. It runs once for each pulse: over half-filled windows it might never end.
class Fixpoint final : public Operator {
public:
    Fixpoint(const algebra::FixpointStep& step, const Wiring& wiring)
        : Operator(wiring),
          step_(step),
          result_(step.columns, &wiring.memory),
          feedback_(step.columns.size(), &wiring.memory) {
        for (const Rows* input : wiring.inputs) {
            inputs_.emplace_back(*input, &wiring.memory);
        }
        for (const algebra::Step& each : step.body) {
            addPart(each, wiring);
        }
    }

    void absorb(Windows /*windows*/) override {
        std::ranges::for_each(inputs_, &NetChanges::absorb);
    }

    void advance(Windows windows) override {
        absorb(windows);
        if (std::exchange(started_, true) && std::ranges::all_of(inputs_, &NetChanges::empty)) {
            return;
        }
        if (step_.restarts) {
            result_.retractAll(feedback_);
            runBody(windows, Pass::Retraction);
        }
        runBody(windows, Pass::Inputs);
        while (!feedback_.empty()) {
            runBody(windows, Pass::Retraction);
        }
        do {
            runBody(windows, Pass::Admission);
            result_.admit(feedback_);
            checkDerivedRows(step_.name, result_.members());
        } while (!feedback_.empty());
        for (DerivedSet& set : sets_) {
            set.settle(nullptr);
        }
        result_.settle(&output());
    }

private:
    enum class Pass : std::uint8_t { Inputs, Retraction, Admission };

    /// A step of the body. A `LoopStep` has neither an operator nor a set.
    struct Part {
        const algebra::Step& step;
        Rows output;
        OperatorPtr implementation;
        DerivedSet* set = nullptr;
    };

    void addPart(const algebra::Step& step, const Wiring& wiring) {
        parts_.push_back({step, Rows(step.columns.size(), &wiring.memory)});
        Part& part = parts_.back();
        const auto* distinct = std::get_if<algebra::DistinctStep>(&step.kind);
        if (distinct != nullptr && !step_.restarts) {
            part.set = &sets_.emplace_back(distinct->columns, &wiring.memory);
        } else if (!std::holds_alternative<algebra::LoopStep>(step.kind)) {
            Wiring own{.output = part.output, .memory = wiring.memory, .terms = wiring.terms};
            for (const std::size_t input : step.inputs) {
                own.inputs.push_back(&parts_[input].output);
            }
            part.implementation = makeInner(step.kind, own);
        }
    }

    /// Consumes `feedback_`, and leaves there the members that must be retracted.
    void runBody(Windows windows, Pass pass) {
        // The body is monotone, so what it retracts while rows are admitted, it also gives back.
        const bool deletes = !step_.restarts && pass != Pass::Admission;
        for (Part& part : parts_) {
            part.output.clear();
            if (part.implementation) {
                part.implementation->advance(windows);
            } else if (part.set != nullptr) {
                part.set->count(parts_[part.step.inputs.front()].output,
                                deletes ? &part.output : nullptr);
                if (pass == Pass::Admission) {
                    part.set->admit(part.output);
                }
            } else {
                feed(std::get<algebra::LoopStep>(part.step.kind), pass, part.output);
            }
        }
        feedback_.clear();
        result_.count(parts_.back().output, deletes ? &feedback_ : nullptr);
    }

    void feed(const algebra::LoopStep& loop, Pass pass, Rows& rows) {
        if (!loop.input) {
            forEach(feedback_, [&](Row row, std::int64_t change) { rows.append(change, row); });
        } else if (pass == Pass::Inputs) {
            inputs_[*loop.input].moveTo(rows);
        }
    }

    const algebra::FixpointStep& step_;
    std::deque<NetChanges> inputs_;
    std::deque<Part> parts_;
    std::deque<DerivedSet> sets_;  ///< Those of the body's `DistinctStep`s, unless it restarts.
    DerivedSet result_;
    Rows feedback_;
    bool started_ = false;
};

}  // namespace

OperatorPtr makeOperator(const algebra::FixpointStep& step, const Wiring& wiring) {
    return std::make_unique<Fixpoint>(step, wiring);
}

}  // namespace starql::engine
