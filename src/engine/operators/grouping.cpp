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
          keys_(step.keys),
          count_(step.aggregates.size()),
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
        std::array<Slot, 64> slots;
        for (std::size_t first = 0; first < input_.size(); first += slots.size()) {
            checkInterrupt();
            const RowsToRead rows =
                input_.range(first, std::min(first + slots.size(), input_.size()));
            for (std::size_t i = 0; i < rows.size; ++i) {
                slots[i] = touch(rows[i]);
                groups_.at(slots[i]).rows += rows.tags[i];
            }
            for (std::size_t aggregate = 0; aggregate < count_; ++aggregate) {
                accumulate(aggregate, rows, slots.data());
            }
        }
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

    [[gnu::always_inline]] Slot touch(Row row) {
        const auto [slot, fresh] = groups_.insert(row, keys_);
        if (fresh) [[unlikely]] {
            makeAccumulators(slot);
        }
        if (!std::exchange(groups_.at(slot).touched, true)) {
            touched_.push_back(slot);
        }
        return slot;
    }

    void makeAccumulators(Slot slot) {
        if (slot * count_ == accumulators_.size()) {
            for (const algebra::Aggregate& aggregate : step_.aggregates) {
                accumulators_.emplace_back(aggregate, step_.fifo, terms_,
                                           results_.get_allocator().resource());
            }
            results_.resize(accumulators_.size());
        }
    }

    /// The rows are those whose groups `slots` has.
    void accumulate(std::size_t aggregate, RowsToRead rows, const Slot* slots) {
        const std::span<const Evaluator> arguments = arguments_[aggregate];
        Accumulator* const accumulators = accumulators_.data() + aggregate;
        const std::size_t count = count_;
        std::array<Value, 2> values;
        for (std::size_t i = 0; i < rows.size; ++i) {
            checkInterrupt();
            const Value* row = rows[i].data();
            Accumulator& accumulator = accumulators[slots[i] * count];
            if (arguments.size() == 1) [[likely]] {
                accumulator.add({&arguments[0].view(&row, values[0]), 1}, rows.tags[i]);
            } else {
                std::ranges::transform(arguments, values.begin(),
                                       [&](const Evaluator& each) { return each.evaluate(&row); });
                accumulator.add(Row(values).first(arguments.size()), rows.tags[i]);
            }
        }
    }

    void publish(Slot slot) {
        State& state = groups_.at(slot);
        state.touched = false;
        const Row key = groups_[slot];
        Value* const results = results_.data() + slot * count_;
        if (state.rows <= 0 && !step_.keepsEmpty) {
            if (state.published) {
                emit(-1, key, results);
            }
            groups_.erase(slot);
            return;
        }
        bool changed = !state.published;
        for (std::size_t i = 0; i < count_; ++i) {
            fresh_[i] = accumulators_[slot * count_ + i].result();
            changed = changed || fresh_[i] != results[i];
        }
        if (changed) {
            if (std::exchange(state.published, true)) {
                emit(-1, key, results);
            }
            std::ranges::move(fresh_, results);
            emit(1, key, results);
        }
    }

    [[gnu::always_inline]] void emit(std::int64_t change, Row key, const Value* results) {
        copy({results, count_}, copy(key, output().append(change)));
    }

    const algebra::GroupStep& step_;
    ColumnList keys_;
    std::size_t count_;  ///< Of the aggregates.
    const Rows& input_;
    TermPool& terms_;
    std::vector<std::vector<Evaluator>> arguments_;
    RowMap<State> groups_;
    std::pmr::vector<Accumulator> accumulators_;  ///< By slot, then by aggregate.
    std::pmr::vector<Value> results_;             ///< As last published; laid out likewise.
    std::pmr::vector<Slot> touched_;
    std::vector<Value> fresh_;
};

}  // namespace

OperatorPtr makeOperator(const algebra::DistinctStep& step, const Wiring& wiring) {
    return std::make_unique<Distinct>(step, wiring);
}

OperatorPtr makeOperator(const algebra::GroupStep& step, const Wiring& wiring) {
    return std::make_unique<Group>(step, wiring);
}

}  // namespace starql::engine
