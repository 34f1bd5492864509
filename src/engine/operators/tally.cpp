// Counts the points at which each key has a fact, holding runs of points and not the facts.
#include <deque>

#include "engine/operators/operator.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {
namespace {

class Tally final : public Operator {
public:
    Tally(const algebra::TallyStep& step, const Wiring& wiring)
        : Operator(wiring),
          step_(step),
          input_(*wiring.inputs[0]),
          expires_(wiring.expires),
          keys_(step.keys.size(), &wiring.memory),
          runs_(&wiring.memory),
          unused_(&wiring.memory),
          whole_(&wiring.memory),
          leaving_(&wiring.memory),
          touched_(&wiring.memory) {}

    void absorb(Windows /*windows*/) override {
        forEach(input_, [&](Row row, Instant time) { count(row, time); });
    }

    void advance(Windows windows) override {
        absorb(windows);
        expire(windows[step_.source].first);
        for (const Slot slot : touched_) {
            checkInterrupt();
            publish(slot);
        }
        touched_.clear();
    }

    /// All runs that are leaving have been cut to the same point.
    [[nodiscard]] Instant oldestFact() const override {
        if (!leaving_.empty()) {
            return runs_[leaving_.front()].first;
        }
        return whole_.empty() ? endOfTime : runs_[whole_.front()].first;
    }

private:
    struct Key {
        std::int64_t points = 0;
        std::int64_t published = 0;
        Instant newest = 0;   ///< If it has points,
        std::size_t run = 0;  ///< and the run which that ends.
        bool touched = false;
    };

    /// Consecutive points at which a key has a fact.
    struct Run {
        Instant first = 0;
        std::int64_t length = 0;
        Slot key = noSlot;
    };

    void count(Row row, Instant time) {
        const Slot slot = keys_.insert(row, step_.keys).slot;
        Key& key = keys_.at(slot);
        if (key.points > 0 && key.newest == time) {
            return;
        }
        if (expires_) {
            if (key.points == 0 || key.newest + step_.tick != time) {
                key.run = begin({.first = time, .key = slot});
            }
            ++runs_[key.run].length;
        }
        key.newest = time;
        change(slot, 1);
    }

    std::size_t begin(Run run) {
        if (unused_.empty()) {
            unused_.push_back(runs_.size());
            runs_.emplace_back();
        }
        whole_.push_back(unused_.back());
        unused_.pop_back();
        runs_[whole_.back()] = run;
        return whole_.back();
    }

    void expire(Instant oldest) {
        for (; !whole_.empty() && runs_[whole_.front()].first < oldest; whole_.pop_front()) {
            leaving_.push_back(whole_.front());
        }
        std::erase_if(leaving_, [&](std::size_t index) {
            checkInterrupt();
            Run& run = runs_[index];
            const std::int64_t gone = std::min(run.length, pointsBetween(run.first, oldest));
            run.first += gone * step_.tick;
            run.length -= gone;
            change(run.key, -gone);
            if (run.length == 0) {
                unused_.push_back(index);
            }
            return run.length == 0;
        });
    }

    /// Those from `first` on that lie before `end`. Usually that is one, which needs no division.
    [[nodiscard]] std::int64_t pointsBetween(Instant first, Instant end) const {
        if (end - first <= step_.tick) {
            return first < end ? 1 : 0;
        }
        return (end - first + step_.tick - 1) / step_.tick;
    }

    void change(Slot slot, std::int64_t points) {
        Key& key = keys_.at(slot);
        key.points += points;
        if (!std::exchange(key.touched, true)) {
            touched_.push_back(slot);
        }
    }

    void publish(Slot slot) {
        Key& key = keys_.at(slot);
        key.touched = false;
        if (key.points != key.published) {
            emit(-1, slot, std::exchange(key.published, key.points));
            emit(1, slot, key.points);
        }
        if (key.points == 0) {
            keys_.erase(slot);
        }
    }

    void emit(std::int64_t change, Slot slot, std::int64_t points) {
        if (points > 0) {
            *std::ranges::copy(keys_[slot], output().append(change)).out = Value::integer(points);
        }
    }

    const algebra::TallyStep& step_;
    const Rows& input_;
    bool expires_;
    RowMap<Key> keys_;
    std::pmr::vector<Run> runs_;
    // Each run is in one of these.
    std::pmr::vector<std::size_t> unused_;
    std::pmr::deque<std::size_t> whole_;  ///< By their first points, none of which has left.
    std::pmr::vector<std::size_t> leaving_;
    std::pmr::vector<Slot> touched_;
};

}  // namespace

OperatorPtr makeOperator(const algebra::TallyStep& step, const Wiring& wiring) {
    return std::make_unique<Tally>(step, wiring);
}

}  // namespace starql::engine
