// The operator of LIMIT and OFFSET.
#include <map>

#include "base/indexes.hpp"
#include "engine/operators/operator.hpp"
#include "engine/row_order.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {
namespace {

/// Keeps its input sorted, and after a change walks it from the start as far as the limit.
class Slice final : public Operator {
public:
    Slice(const algebra::SliceStep& step, const Wiring& wiring)
        : Operator(wiring),
          step_(step),
          input_(*wiring.inputs[0]),
          all_(indexesBelow(step.columns.size())),
          rows_(all_.size(), &wiring.memory),
          sorted_(Before{&rows_, {step.order, &wiring.terms}}, &wiring.memory),
          seen_(step.distinctOn ? step.distinctOn->size() : 0, &wiring.memory),
          given_(all_.size(), &wiring.memory),
          difference_(all_.size(), &wiring.memory) {}

    void absorb(Windows /*windows*/) override {
        forEach(input_, [&](Row row, std::int64_t change) { apply(row, change); });
        changed_ = changed_ || !input_.empty();
    }

    [[nodiscard]] bool satisfied() const override {
        return step_.takesAny && step_.limit && received_ - step_.offset >= *step_.limit;
    }

    void advance(Windows windows) override {
        absorb(windows);
        if (!std::exchange(changed_, false)) {
            return;
        }
        difference_.clear();
        forEach(given_, [&](Row row, std::int64_t copies) { differ(row, -copies); });
        choose();
        forEach(given_, [&](Row row, std::int64_t copies) { differ(row, copies); });
        // A row leaves before its successor comes.
        for (const bool retractions : {true, false}) {
            for (const Slot slot : difference_) {
                if (const std::int64_t change = difference_.at(slot);
                    change != 0 && (change < 0) == retractions) {
                    output().append(change, difference_[slot]);
                }
            }
        }
    }

private:
    struct Before {
        const RowSet* rows;
        RowOrder order;

        bool operator()(Slot left, Slot right) const {
            return order((*rows)[left], (*rows)[right]);
        }
    };

    void apply(Row row, std::int64_t change) {
        received_ += change;
        const Slot slot = rows_.insert(row, step_.columns).slot;
        std::int64_t& copies = sorted_[slot];
        copies += change;
        if (copies == 0) {
            drop(slot);
        } else if (step_.constant && !step_.distinctOn && step_.limit &&
                   static_cast<std::int64_t>(sorted_.size()) - step_.offset > *step_.limit) {
            drop(sorted_.rbegin()->first);
        }
    }

    void drop(Slot slot) {
        sorted_.erase(slot);
        rows_.erase(slot);
    }

    void choose() {
        given_.clear();
        seen_.clear();
        std::int64_t skip = step_.offset;
        std::int64_t room = step_.limit.value_or(std::numeric_limits<std::int64_t>::max());
        for (auto next = sorted_.begin(); next != sorted_.end() && room > 0; ++next) {
            checkInterrupt();
            auto [slot, copies] = std::pair<Slot, std::int64_t>(*next);
            if (step_.distinctOn) {
                copies = seen_.insert(rows_[slot], *step_.distinctOn).fresh ? 1 : 0;
            }
            const std::int64_t skipped = std::min(skip, copies);
            skip -= skipped;
            if (const std::int64_t taken = std::min(room, copies - skipped); taken > 0) {
                room -= taken;
                given_.append(taken, rows_[slot]);
            }
        }
    }

    void differ(Row row, std::int64_t change) {
        difference_.at(difference_.insert(row, all_).slot) += change;
    }

    const algebra::SliceStep& step_;
    const Rows& input_;
    algebra::Columns all_;
    RowSet rows_;
    std::pmr::map<Slot, std::int64_t, Before> sorted_;  ///< With their multiplicities.
    RowSet seen_;
    Rows given_;  ///< What the output sums to.
    RowMap<std::int64_t> difference_;
    std::int64_t received_ = 0;
    bool changed_ = false;
};

}  // namespace

OperatorPtr makeOperator(const algebra::SliceStep& step, const Wiring& wiring) {
    return std::make_unique<Slice>(step, wiring);
}

}  // namespace starql::engine
