#include "engine/accumulator.hpp"

#include <cassert>
#include <map>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "engine/comparison.hpp"
#include "engine/exact_sum.hpp"
#include "engine/functions/text.hpp"

namespace starql::engine {
namespace {

using algebra::AggregateFunction;
using Arguments = std::span<const Value>;
using State = Accumulator::State;

class RowCount final : public State {
public:
    void add(Arguments /*arguments*/, std::int64_t multiplicity) override {
        count_ += multiplicity;
    }
    Value result() override { return Value::integer(count_); }

private:
    std::int64_t count_ = 0;
};

template <Value (ExactSum::*Result)(TermPool&) const>
class Total final : public State {
public:
    explicit Total(TermPool& pool) : pool_(&pool) {}

    void add(Arguments arguments, std::int64_t multiplicity) override {
        sum_.add(arguments[0], multiplicity);
    }
    Value result() override { return (sum_.*Result)(*pool_); }

private:
    TermPool* pool_;
    ExactSum sum_;
};

template <Value (Moments::*Result)() const>
class Dispersion final : public State {
public:
    void add(Arguments arguments, std::int64_t multiplicity) override {
        moments_.add(arguments[0], multiplicity);
    }
    Value result() override { return (moments_.*Result)(); }

private:
    Moments moments_;
};

template <Value (JointMoments::*Result)() const>
class Regression final : public State {
public:
    void add(Arguments arguments, std::int64_t multiplicity) override {
        moments_.add(arguments[0], arguments[1], multiplicity);
    }
    Value result() override { return (moments_.*Result)(); }

private:
    JointMoments moments_;
};

struct Precedes {
    const TermPool* pool;
    bool descending = false;

    bool operator()(const Value& left, const Value& right) const {
        const std::strong_ordering ordering = order(left, right, *pool);
        return descending ? std::is_gt(ordering) : std::is_lt(ordering);
    }
};

/// The first value of a queue in some order. Keeps only the rows that precede all newer ones.
class QueueExtreme final : public State {
public:
    QueueExtreme(Precedes precedes, std::pmr::memory_resource* memory)
        : precedes_(precedes), candidates_(memory) {}

    void add(Arguments arguments, std::int64_t multiplicity) override {
        if (multiplicity < 0) {
            retract(-multiplicity);
            return;
        }
        while (candidates_.size() > head_ && !precedes_(candidates_.back().value, arguments[0])) {
            candidates_.pop_back();
        }
        inserted_ += multiplicity;
        candidates_.push_back({arguments[0], inserted_});
    }

    Value result() override {
        return head_ < candidates_.size() ? candidates_[head_].value : Value();
    }

private:
    struct Candidate {
        Value value;
        std::int64_t place;  ///< It has left once this many rows have.
    };

    void retract(std::int64_t rows) {
        retracted_ += rows;
        while (head_ < candidates_.size() && candidates_[head_].place <= retracted_) {
            ++head_;
        }
        if (head_ > candidates_.size() / 2) {
            candidates_.erase(candidates_.begin(),
                              candidates_.begin() + static_cast<std::ptrdiff_t>(head_));
            head_ = 0;
        }
    }

    Precedes precedes_;
    std::pmr::vector<Candidate> candidates_;  ///< Those before `head_` have left.
    std::size_t head_ = 0;
    std::int64_t inserted_ = 0;
    std::int64_t retracted_ = 0;
};

using SortedBag = std::pmr::map<Value, std::int64_t, Precedes>;

void addTo(SortedBag& bag, const Value& value, std::int64_t multiplicity) {
    const auto entry = bag.try_emplace(value).first;
    entry->second += multiplicity;
    if (entry->second == 0) {
        bag.erase(entry);
    }
}

/// The first value of a bag in some order.
class BagExtreme final : public State {
public:
    BagExtreme(Precedes precedes, std::pmr::memory_resource* memory) : bag_(precedes, memory) {}

    void add(Arguments arguments, std::int64_t multiplicity) override {
        addTo(bag_, arguments[0], multiplicity);
    }

    Value result() override { return bag_.empty() ? Value() : bag_.begin()->first; }

private:
    SortedBag bag_;
};

/// Joins the lexical forms in sorted order, which does not depend on the order of arrival.
class Concatenation final : public State {
public:
    Concatenation(Value separator, TermPool& pool, std::pmr::memory_resource* memory)
        : separator_(std::move(separator)), pool_(&pool), bag_(Precedes{&pool}, memory) {}

    void add(Arguments arguments, std::int64_t multiplicity) override {
        addTo(bag_, arguments[0], multiplicity);
    }

    Value result() override {
        TextBuilder text(*pool_);
        std::string_view separator;
        for (const auto& [value, count] : bag_) {
            if (isBlank(value)) {
                return {};
            }
            for (std::int64_t copy = 0; copy < count; ++copy) {
                text.append(std::exchange(separator, textOf(separator_)));
                text.appendLexical(value);
            }
        }
        return text.string();
    }

private:
    Value separator_;
    TermPool* pool_;
    SortedBag bag_;
};

/// Keeps a cursor near the middle of a sorted bag, from which each change moves it a step at most.
class Middle final : public State {
public:
    Middle(TermPool& pool, std::pmr::memory_resource* memory)
        : pool_(&pool), bag_(Precedes{&pool}, memory), cursor_(bag_.end()) {}

    void add(Arguments arguments, std::int64_t multiplicity) override {
        const Value& value = arguments[0];
        if (numericType(value) == NumericType::None) {
            strangers_ += multiplicity;
            return;
        }
        const auto entry = bag_.try_emplace(value).first;
        entry->second += multiplicity;
        count_ += multiplicity;
        if (cursor_ == bag_.end() || bag_.key_comp()(value, cursor_->first)) {
            before_ += multiplicity;
        }
        if (entry->second == 0) {
            const bool atCursor = entry == cursor_;
            const auto next = bag_.erase(entry);
            cursor_ = atCursor ? next : cursor_;
        }
    }

    Value result() override {
        if (count_ == 0 || strangers_ != 0) {
            return {};
        }
        ExactSum middle;
        middle.add(seek((count_ - 1) / 2), 1);
        middle.add(seek(count_ / 2), 1);
        return middle.mean(*pool_);
    }

private:
    const Value& seek(std::int64_t rank) {
        while (before_ > rank) {
            before_ -= (--cursor_)->second;
        }
        while (before_ + cursor_->second <= rank) {
            before_ += (cursor_++)->second;
        }
        return cursor_->first;
    }

    TermPool* pool_;
    SortedBag bag_;
    SortedBag::iterator cursor_;
    std::int64_t before_ = 0;  ///< The rows before the cursor.
    std::int64_t count_ = 0;
    std::int64_t strangers_ = 0;  ///< The rows that are no numbers.
};

/// Passes on the first arrival and the last departure of each tuple.
class Distinct final : public State {
public:
    Distinct(Accumulator inner, std::pmr::memory_resource* memory)
        : inner_(std::move(inner)), counts_(memory) {}

    void add(Arguments arguments, std::int64_t multiplicity) override {
        assert(arguments.size() == 1 || arguments.size() == 2);
        const auto [entry, arrived] = counts_.try_emplace({arguments.front(), arguments.back()});
        entry->second += multiplicity;
        if (arrived) {
            inner_.add(arguments, 1);
        } else if (entry->second == 0) {
            counts_.erase(entry);
            inner_.add(arguments, -1);
        }
    }

    Value result() override { return inner_.result(); }

private:
    using Tuple = std::pair<Value, Value>;

    struct Hash {
        std::size_t operator()(const Tuple& tuple) const {
            return tuple.first.hash() * 2 + tuple.second.hash();
        }
    };

    Accumulator inner_;
    boost::unordered_flat_map<Tuple, std::int64_t, Hash, std::equal_to<>,
                              std::pmr::polymorphic_allocator<std::pair<const Tuple, std::int64_t>>>
        counts_;
};

}  // namespace

void Accumulator::Deleter::operator()(State* state) const {
    state->~State();
    memory->deallocate(state, size);
}

template <typename Concrete, typename... Parameters>
void Accumulator::emplace(std::pmr::memory_resource* memory, Parameters&&... parameters) {
    // No state allocates when it is made, so no constructor throws.
    void* block = memory->allocate(sizeof(Concrete));
    state_ = {new (block) Concrete(std::forward<Parameters>(parameters)...),
              Deleter{memory, sizeof(Concrete)}};
}

Accumulator::Accumulator(const algebra::Aggregate& aggregate, bool fifo, TermPool& pool,
                         std::pmr::memory_resource* memory) {
    using enum AggregateFunction;
    const AggregateFunction function = aggregate.function;
    if (isExtreme(function)) {
        const Precedes precedes{.pool = &pool, .descending = function == Max};
        if (fifo) {
            emplace<QueueExtreme>(memory, precedes, memory);
        } else {
            emplace<BagExtreme>(memory, precedes, memory);
        }
        return;
    }
    if (aggregate.distinct) {
        const algebra::Aggregate inner{.function = function, .separator = aggregate.separator};
        emplace<Distinct>(memory, Accumulator(inner, false, pool, memory), memory);
        return;
    }
    switch (function) {
    case Count: emplace<RowCount>(memory); break;
    case Sum: emplace<Total<&ExactSum::sum>>(memory, pool); break;
    case Avg: emplace<Total<&ExactSum::mean>>(memory, pool); break;
    case Median: emplace<Middle>(memory, pool, memory); break;
    case Variance: emplace<Dispersion<&Moments::variance>>(memory); break;
    case StdDev: emplace<Dispersion<&Moments::standardDeviation>>(memory); break;
    case Corr: emplace<Regression<&JointMoments::correlation>>(memory); break;
    case Slope: emplace<Regression<&JointMoments::slope>>(memory); break;
    case Concat:
        emplace<Concatenation>(memory, pool.string(aggregate.separator), pool, memory);
        break;
    case Min:
    case Max: break;
    }
}

}  // namespace starql::engine
