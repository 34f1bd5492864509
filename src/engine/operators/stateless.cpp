// The operators that treat each row on its own, be it a fact or a change.
#include <array>
#include <tuple>

#include "engine/evaluator.hpp"
#include "engine/integer_series.hpp"
#include "engine/operators/operator.hpp"

namespace starql::engine {
namespace {

class Filter final : public Operator {
public:
    Filter(const algebra::FilterStep& step, const Wiring& wiring)
        : Operator(wiring),
          input_(*wiring.inputs[0]),
          condition_(step.condition, std::array{input_.width()}, wiring.terms) {}

    void advance(Windows /*windows*/) override {
        forEach(input_, [&](Row row, std::int64_t tag) {
            if (const Value* values = row.data(); condition_.holds(&values)) {
                output().append(tag, row);
            }
        });
    }

private:
    const Rows& input_;
    Evaluator condition_;
};

class Extend final : public Operator {
public:
    Extend(const algebra::ExtendStep& step, const Wiring& wiring)
        : Operator(wiring),
          input_(*wiring.inputs[0]),
          value_(step.value, std::array{input_.width()}, wiring.terms) {}

    void advance(Windows /*windows*/) override {
        forEach(input_, [&](Row row, std::int64_t tag) {
            const Value* values = row.data();
            *copy(row, output().append(tag)) = value_.evaluate(&values);
        });
    }

private:
    const Rows& input_;
    Evaluator value_;
};

class Series final : public Operator {
public:
    Series(const algebra::SeriesStep& step, const Wiring& wiring)
        : Operator(wiring),
          input_(*wiring.inputs[0]),
          first_(step.first, std::array{input_.width()}, wiring.terms),
          last_(step.last, std::array{input_.width()}, wiring.terms) {}

    void advance(Windows /*windows*/) override {
        forEach(input_, [&](Row row, std::int64_t tag) {
            const Value* values = row.data();
            std::ignore = IntegerSeries(first_.evaluate(&values), last_.evaluate(&values))
                              .forEach([&](Value number) {
                                  *copy(row, output().append(tag)) = std::move(number);
                                  return true;
                              });
        });
    }

private:
    const Rows& input_;
    Evaluator first_;
    Evaluator last_;
};

class Union final : public Operator {
public:
    Union(const algebra::UnionStep& step, const Wiring& wiring)
        : Operator(wiring), step_(step), inputs_(wiring.inputs), next_(inputs_.size()) {}

    void advance(Windows /*windows*/) override {
        std::ranges::fill(next_, 0);
        if (!step_.mergesByTime) {
            copyThrough(std::numeric_limits<std::int64_t>::max());
            return;
        }
        for (Instant time = earliest(); time != endOfTime; time = earliest()) {
            copyThrough(time);
        }
    }

private:
    [[nodiscard]] Instant earliest() const {
        Instant time = endOfTime;
        for (std::size_t i = 0; i < inputs_.size(); ++i) {
            if (next_[i] < inputs_[i]->size()) {
                time = std::min(time, inputs_[i]->tag(next_[i]));
            }
        }
        return time;
    }

    void copyThrough(std::int64_t tag) {
        for (std::size_t i = 0; i < inputs_.size(); ++i) {
            const Rows& rows = *inputs_[i];
            for (std::size_t& at = next_[i]; at < rows.size() && rows.tag(at) <= tag; ++at) {
                checkInterrupt();
                gather(rows[at], step_.columns[i], output().append(rows.tag(at)));
            }
        }
    }

    const algebra::UnionStep& step_;
    std::vector<const Rows*> inputs_;
    std::vector<std::size_t> next_;
};

}  // namespace

OperatorPtr makeOperator(const algebra::FilterStep& step, const Wiring& wiring) {
    return std::make_unique<Filter>(step, wiring);
}

OperatorPtr makeOperator(const algebra::ExtendStep& step, const Wiring& wiring) {
    return std::make_unique<Extend>(step, wiring);
}

OperatorPtr makeOperator(const algebra::SeriesStep& step, const Wiring& wiring) {
    return std::make_unique<Series>(step, wiring);
}

OperatorPtr makeOperator(const algebra::UnionStep& step, const Wiring& wiring) {
    return std::make_unique<Union>(step, wiring);
}

}  // namespace starql::engine
