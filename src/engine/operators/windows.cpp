// The operators that turn facts into changes.
#include <bit>
#include <queue>

#include "engine/operators/operator.hpp"
#include "engine/row_queue.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {
namespace {

/// Never zero. Its high bits are the best.
std::uint64_t fingerprintOf(Row row, ColumnList columns) {
    std::uint64_t fingerprint = 0;
    for (const std::size_t column : columns) {
        fingerprint = (std::rotl(fingerprint, 29) ^ row[column].roughHash()) * goldenRatio;
    }
    return fingerprint | 1U;
}

class Window final : public Operator {
public:
    Window(const algebra::WindowStep& step, const Wiring& wiring)
        : Operator(wiring),
          step_(step),
          input_(*wiring.inputs[0]),
          expires_(wiring.expires),
          facts_(step.columns.size(), &wiring.memory),
          seen_(step.columns.size(), &wiring.memory),
          fingerprints_(&wiring.memory) {}

    void advance(Windows windows) override {
        retractBefore(windows[step_.source].first);
        const ColumnList columns = step_.columns;
        const std::size_t first = output().size();
        if (step_.state && mayRepeat(input_, columns)) {
            seen_.clear();
            forEach(input_, [&](Row row, Instant time) {
                if (seen_.insert(row, columns).fresh) {
                    gather(row, columns, output().append(time));
                }
            });
        } else {
            const RowsToRead rows = input_.all();
            const RowsToFill added = output().extend(rows.size);
            std::copy_n(rows.tags, rows.size, added.tags);
            Value* target = added.values;
            forEach(input_,
                    [&](Row row, Instant /*time*/) { target = gather(row, columns, target); });
        }
        if (expires_) {
            facts_.append(output().range(first, output().size()));
        }
        output().retag(first, 1);
    }

    [[nodiscard]] Instant oldestFact() const override {
        return facts_.empty() ? endOfTime : facts_.time(facts_.begin());
    }

private:
    void retractBefore(Instant oldest) {
        const RowQueue::Position begin = facts_.begin();
        facts_.dropBefore(oldest);
        const RowsToFill gone = output().extend(facts_.begin() - begin);
        std::fill_n(gone.tags, gone.size, -1);
        facts_.moveDropped(begin, gone.values);
    }

    /// False if the rows have different fingerprints, which is far cheaper to see than whether they
    /// differ.
    bool mayRepeat(const Rows& rows, ColumnList columns) {
        const RowsToRead all = rows.all();
        if (all.size < 2) {
            return false;
        }
        fingerprints_.assign(std::bit_ceil(2 * all.size), 0);
        const std::size_t mask = fingerprints_.size() - 1;
        const int shift = std::countl_zero(mask);
        for (std::size_t i = 0; i < all.size; ++i) {
            checkInterrupt();
            const std::uint64_t fingerprint = fingerprintOf(all[i], columns);
            std::size_t place = fingerprint >> shift;
            for (; fingerprints_[place] != 0; place = (place + 1) & mask) {
                if (fingerprints_[place] == fingerprint) {
                    return true;
                }
            }
            fingerprints_[place] = fingerprint;
        }
        return false;
    }

    const algebra::WindowStep& step_;
    const Rows& input_;
    bool expires_;
    RowQueue facts_;
    RowSet seen_;
    std::pmr::vector<std::uint64_t> fingerprints_;
};

/// A newer fact only overwrites its row's time. The row's one entry in the heap is corrected when
/// it comes up, so a row that keeps recurring costs the heap one visit per window length.
class Presence final : public Operator {
public:
    Presence(const algebra::PresenceStep& step, const Wiring& wiring)
        : Operator(wiring),
          step_(step),
          input_(*wiring.inputs[0]),
          expires_(wiring.expires),
          newest_(step.columns.size(), &wiring.memory),
          visits_(std::greater<>(), std::pmr::vector<Visit>(&wiring.memory)) {}

    void advance(Windows windows) override {
        const ColumnList columns = step_.columns;
        forEach(input_, [&](Row row, Instant time) {
            if (const Slot slot = newest_.find(row, columns); slot != noSlot) [[likely]] {
                newest_.at(slot) = std::max(newest_.at(slot), time);
            } else {
                add(row, time);
            }
        });
        const Instant oldest = windows[step_.source].first;
        while (oldestFact() < oldest) {
            checkInterrupt();
            const Slot slot = visits_.top().second;
            visits_.pop();
            if (newest_.at(slot) >= oldest) {
                visits_.emplace(newest_.at(slot), slot);
            } else {
                output().append(-1, newest_[slot]);
                newest_.erase(slot);
            }
        }
    }

    [[nodiscard]] Instant oldestFact() const override {
        return visits_.empty() ? endOfTime : visits_.top().first;
    }

private:
    using Visit = std::pair<Instant, Slot>;

    [[gnu::noinline]] void add(Row row, Instant time) {
        const Slot slot = newest_.insert(row, step_.columns).slot;
        newest_.at(slot) = time;
        if (expires_) {
            visits_.emplace(time, slot);
        }
        output().append(1, newest_[slot]);
    }

    const algebra::PresenceStep& step_;
    const Rows& input_;
    bool expires_;
    RowMap<Instant> newest_;
    std::priority_queue<Visit, std::pmr::vector<Visit>, std::greater<>> visits_;
};

}  // namespace

OperatorPtr makeOperator(const algebra::WindowStep& step, const Wiring& wiring) {
    return std::make_unique<Window>(step, wiring);
}

OperatorPtr makeOperator(const algebra::PresenceStep& step, const Wiring& wiring) {
    return std::make_unique<Presence>(step, wiring);
}

}  // namespace starql::engine
