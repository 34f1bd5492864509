// The operators that number states.
#include <array>
#include <map>

#include "engine/operators/operator.hpp"

namespace starql::engine {
namespace {

class Rank final : public Operator {
public:
    Rank(const algebra::RankStep& step, const Wiring& wiring)
        : Operator(wiring),
          column_(step.column),
          input_(*wiring.inputs[0]),
          states_(&wiring.memory) {}

    void advance(Windows /*windows*/) override {
        if (input_.empty()) {
            return;
        }
        forEach(input_, [&](Row row, std::int64_t change) {
            states_[row[column_].asTime()].count += change;
        });
        std::int64_t count = 0;
        for (auto at = states_.begin(); at != states_.end();) {
            checkInterrupt();
            State& state = at->second;
            const std::int64_t position = state.count > 0 ? ++count : 0;
            if (position != state.position) {
                emit(-1, at->first, std::exchange(state.position, position));
                emit(1, at->first, position);
            }
            at = position == 0 ? states_.erase(at) : std::next(at);
        }
    }

private:
    struct State {
        std::int64_t count = 0;
        std::int64_t position = 0;  ///< As last given out; 0 for never.
    };

    void emit(std::int64_t change, Instant time, std::int64_t position) {
        if (position != 0) {
            output().append(change, std::array{Value::state(time), Value::integer(position)});
        }
    }

    std::size_t column_;
    const Rows& input_;
    std::pmr::map<Instant, State> states_;
};

class Ordinal final : public Operator {
public:
    explicit Ordinal(const Wiring& wiring) : Operator(wiring), input_(*wiring.inputs[0]) {}

    void advance(Windows /*windows*/) override {
        forEach(input_, [&](Row /*row*/, Instant time) {
            if (std::exchange(newest_, time) != time) {
                output().append(time, std::array{Value::state(time), Value::integer(++count_)});
            }
        });
    }

private:
    const Rows& input_;
    Instant newest_ = std::numeric_limits<Instant>::min();
    std::int64_t count_ = 0;
};

}  // namespace

OperatorPtr makeOperator(const algebra::RankStep& step, const Wiring& wiring) {
    return std::make_unique<Rank>(step, wiring);
}

OperatorPtr makeOperator(const algebra::OrdinalStep& /*step*/, const Wiring& wiring) {
    return std::make_unique<Ordinal>(wiring);
}

}  // namespace starql::engine
