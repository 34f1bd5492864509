// The operators that sum up changes: distinct rows and aggregates.
#include <array>

#include "engine/accumulator.hpp"
#include "engine/evaluator.hpp"
#include "engine/operators/operator.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {
namespace {

class Distinct final : public Operator {
public:
    Distinct(const algebra::DistinctStep& step, const Wiring& wiring)
        : Operator(wiring),
          columns_(step.columns),
          input_(*wiring.inputs[0]),
          counts_(step.columns.size(), &wiring.memory) {}

    void advance(Windows /*windows*/) override {
        forEach(input_, [&](Row row, std::int64_t change) {
            const auto [slot, fresh] = counts_.insert(row, columns_);
            counts_.at(slot) += change;
            if (fresh) {
                output().append(1, counts_[slot]);
            } else if (counts_.at(slot) == 0) {
                output().append(-1, counts_[slot]);
                counts_.erase(slot);
            }
        });
    }

private:
    ColumnList columns_;
    const Rows& input_;
    RowMap<std::int64_t> counts_;
};

/// Accumulators are exact, so those of a group that has emptied are as good as new and stay with
/// its slot for the next one.
class Group final : public Operator {
public:
    Group(const algebra::GroupStep& step, const Wiring& wiring)
        : Operator(wiring),
          step_(step),
          input_(*wiring.inputs[0]),
          terms_(wiring.terms),
          groups_(step.keys.size(), &wiring.memory),
          accumulators_(&wiring.memory),
          results_(&wiring.memory),
          touched_(&wiring.memory),
          fresh_(step.aggregates.size()) {
        for (const algebra::Aggregate& aggregate : step.aggregates) {
            auto& arguments = arguments_.emplace_back();
            for (const algebra::Expression& argument : aggregate.arguments) {
                arguments.emplace_back(argument, std::array{input_.width()}, terms_);
            }
        }
        if (step.keepsEmpty) {
            touch({});
        }
    }

    void absorb(Windows /*windows*/) override {
        forEach(input_, [&](Row row, std::int64_t change) { accumulate(row, change); });
    }

    void advance(Windows windows) override {
        absorb(windows);
        for (const Slot slot : touched_) {
            checkInterrupt();
            publish(slot);
        }
        touched_.clear();
    }

private:
    struct State {
        std::int64_t rows = 0;
        bool touched = false;
        bool published = false;
    };

    Slot touch(Row row) {
        const Slot slot = groups_.insert(row, step_.keys).slot;
        if (!std::exchange(groups_.at(slot).touched, true)) {
            touched_.push_back(slot);
            if (slot * fresh_.size() == accumulators_.size()) {
                for (const algebra::Aggregate& aggregate : step_.aggregates) {
                    accumulators_.emplace_back(aggregate, step_.fifo, terms_,
                                               results_.get_allocator().resource());
                }
                results_.resize(accumulators_.size());
            }
        }
        return slot;
    }

    void accumulate(Row row, std::int64_t change) {
        const Slot slot = touch(row);
        groups_.at(slot).rows += change;
        const Value* values = row.data();
        Accumulator* accumulator = accumulators_.data() + slot * fresh_.size();
        for (const std::vector<Evaluator>& arguments : arguments_) {
            for (std::size_t i = 0; i < arguments.size(); ++i) {
                argumentValues_[i] = arguments[i].evaluate(&values);
            }
            accumulator++->add(Row(argumentValues_).first(arguments.size()), change);
        }
    }

    void publish(Slot slot) {
        State& state = groups_.at(slot);
        state.touched = false;
        const std::span results = std::span(results_).subspan(slot * fresh_.size(), fresh_.size());
        const bool exists = state.rows > 0 || step_.keepsEmpty;
        for (std::size_t i = 0; exists && i < fresh_.size(); ++i) {
            fresh_[i] = accumulators_[slot * fresh_.size() + i].result();
        }
        if (exists && state.published && std::ranges::equal(results, fresh_)) {
            return;
        }
        if (std::exchange(state.published, exists)) {
            emit(-1, groups_[slot], results);
        }
        if (exists) {
            std::ranges::move(fresh_, results.begin());
            emit(1, groups_[slot], results);
        } else {
            groups_.erase(slot);
        }
    }

    void emit(std::int64_t change, Row key, Row results) {
        std::ranges::copy(results, std::ranges::copy(key, output().append(change)).out);
    }

    const algebra::GroupStep& step_;
    const Rows& input_;
    TermPool& terms_;
    std::vector<std::vector<Evaluator>> arguments_;
    RowMap<State> groups_;
    std::pmr::vector<Accumulator> accumulators_;  ///< By slot, then by aggregate.
    std::pmr::vector<Value> results_;             ///< As last published; laid out likewise.
    std::pmr::vector<Slot> touched_;
    std::vector<Value> fresh_;
    std::array<Value, 2> argumentValues_;
};

}  // namespace

OperatorPtr makeOperator(const algebra::DistinctStep& step, const Wiring& wiring) {
    return std::make_unique<Distinct>(step, wiring);
}

OperatorPtr makeOperator(const algebra::GroupStep& step, const Wiring& wiring) {
    return std::make_unique<Group>(step, wiring);
}

}  // namespace starql::engine
