// Keeps the rows on one side of a state that moves. The rows of a key are sorted by their state, so
// a move costs only the rows that it passes.
#include <set>
#include <tuple>

#include "engine/operators/operator.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {
namespace {

class Threshold final : public Operator {
public:
    Threshold(const algebra::ThresholdStep& step, const Wiring& wiring)
        : Operator(wiring),
          step_(step),
          rowInput_(*wiring.inputs[0]),
          boundInput_(*wiring.inputs[1]),
          keys_(step.rows.key.size(), &wiring.memory),
          rows_(step.rows.kept.size(), &wiring.memory),
          sorted_(&wiring.memory),
          touched_(&wiring.memory) {}

    void advance(Windows /*windows*/) override {
        forEach(boundInput_, [&](Row row, std::int64_t change) { changeBound(row, change); });
        for (const Slot key : touched_) {
            moveCut(key);
        }
        touched_.clear();
        forEach(rowInput_, [&](Row row, std::int64_t change) { changeRow(row, change); });
    }

private:
    struct Key {
        Instant cut = 0;  ///< The last state on the early side, as the output has it.
        std::optional<Instant> bound;
        std::size_t rows = 0;
        bool touched = false;
    };

    /// A key, a state, and the row that has both.
    using Place = std::tuple<Slot, Instant, Slot>;

    /// Without a bound, no row meets the comparison.
    [[nodiscard]] Instant cutOf(std::optional<Instant> bound) const {
        if (!bound) {
            return step_.before ? std::numeric_limits<Instant>::min() : endOfTime;
        }
        return step_.before == step_.strict ? *bound - 1 : *bound;
    }

    [[nodiscard]] bool passes(Instant state, Instant cut) const {
        return ((state <= cut) == step_.before) != step_.anti;
    }

    Slot keyOf(Row row, ColumnList columns) {
        const auto [slot, fresh] = keys_.insert(row, columns);
        if (fresh) {
            keys_.at(slot).cut = cutOf(std::nullopt);
        }
        return slot;
    }

    void forgetIfUnused(Slot slot) {
        if (const Key& key = keys_.at(slot); !key.bound && key.rows == 0) {
            keys_.erase(slot);
        }
    }

    void changeBound(Row row, std::int64_t change) {
        const Slot slot = keyOf(row, step_.boundKey);
        Key& key = keys_.at(slot);
        key.bound = change > 0 ? std::optional(row[step_.bound].asTime()) : std::nullopt;
        if (!std::exchange(key.touched, true)) {
            touched_.push_back(slot);
        }
    }

    void moveCut(Slot slot) {
        Key& key = keys_.at(slot);
        const Instant before = std::exchange(key.cut, cutOf(key.bound));
        const auto [low, high] = std::minmax(before, key.cut);
        const Place last{slot, high, noSlot};
        for (auto at = sorted_.upper_bound({slot, low, noSlot}); at != sorted_.end() && *at < last;
             ++at) {
            checkInterrupt();
            const auto [unused, state, row] = *at;
            output().append(passes(state, key.cut) ? rows_.at(row) : -rows_.at(row), rows_[row]);
        }
        key.touched = false;
        forgetIfUnused(slot);
    }

    void changeRow(Row row, std::int64_t change) {
        const Slot slot = keyOf(row, step_.rows.key);
        Key& key = keys_.at(slot);
        const Instant state = row[step_.state].asTime();
        const auto [entry, fresh] = rows_.insert(row, step_.rows.kept);
        if (passes(state, key.cut)) {
            output().append(change, rows_[entry]);
        }
        rows_.at(entry) += change;
        if (fresh) {
            sorted_.emplace(slot, state, entry);
            ++key.rows;
        } else if (rows_.at(entry) == 0) {
            sorted_.erase({slot, state, entry});
            rows_.erase(entry);
            --key.rows;
            forgetIfUnused(slot);
        }
    }

    const algebra::ThresholdStep& step_;
    const Rows& rowInput_;
    const Rows& boundInput_;
    RowMap<Key> keys_;
    RowMap<std::int64_t> rows_;  ///< With their multiplicities.
    std::pmr::set<Place> sorted_;
    std::pmr::vector<Slot> touched_;
};

}  // namespace

OperatorPtr makeOperator(const algebra::ThresholdStep& step, const Wiring& wiring) {
    return std::make_unique<Threshold>(step, wiring);
}

}  // namespace starql::engine
