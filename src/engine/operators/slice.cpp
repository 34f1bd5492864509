// The operator of LIMIT, OFFSET and tuple windows.
#include <array>
#include <deque>
#include <map>

#include "engine/operators/operator.hpp"
#include "engine/row_order.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {
namespace {

/// Keeps the rows of each partition sorted in three zones: before the offset, within the limit, and
/// beyond it. A change moves only the rows at the borders between them.
class Slice final : public Operator {
public:
    Slice(const algebra::SliceStep& step, const Wiring& wiring)
        : Operator(wiring),
          step_(step),
          input_(*wiring.inputs[0]),
          capacity_{step.offset, step.limit.value_or(std::numeric_limits<std::int64_t>::max())},
          rows_(step.columns.size(), &wiring.memory),
          before_{&rows_, {step.order, &wiring.terms}},
          states_(&wiring.memory),
          keys_(step.partition.size(), &wiring.memory),
          partitions_(&wiring.memory),
          touched_(&wiring.memory) {}

    void absorb(Windows /*windows*/) override {
        forEach(input_, [&](Row row, std::int64_t change) { apply(row, change); });
    }

    [[nodiscard]] bool satisfied() const override {
        return step_.takesAny && step_.limit && received_ - step_.offset >= *step_.limit;
    }

    void advance(Windows windows) override {
        absorb(windows);
        // A row leaves before its successor comes.
        for (const bool retractions : {true, false}) {
            for (const Slot slot : touched_) {
                checkInterrupt();
                State& state = states_[slot];
                state.touched = false;
                if (state.change != 0 && (state.change < 0) == retractions) {
                    output().append(std::exchange(state.change, 0), rows_[slot]);
                    forgetIfUnused(slot);
                }
            }
        }
        touched_.clear();
    }

private:
    struct Before {
        const RowSet* rows;
        RowOrder order;

        bool operator()(Slot left, Slot right) const {
            return order((*rows)[left], (*rows)[right]);
        }
    };

    struct Zone {
        std::pmr::map<Slot, std::int64_t, Before> rows;  ///< With their multiplicities.
        std::int64_t size = 0;
    };

    static constexpr std::size_t skipped = 0;
    static constexpr std::size_t given = 1;
    static constexpr std::size_t waiting = 2;
    using Partition = std::array<Zone, 3>;
    using Place = decltype(Zone::rows)::iterator;

    /// Of a slot. It outlasts the row, so that the slot is listed as touched only once.
    struct State {
        std::int64_t copies = 0;  ///< In all zones.
        std::int64_t change = 0;  ///< That the output has yet to get.
        bool touched = false;
    };

    void apply(Row row, std::int64_t change) {
        received_ += change;
        const Slot slot = rows_.insert(row, step_.columns).slot;
        states_.resize(rows_.slots());
        states_[slot].copies += change;
        const Slot key = keys_.insert(rows_[slot], step_.partition).slot;
        if (key == partitions_.size()) {
            partitions_.push_back({emptyZone(), emptyZone(), emptyZone()});
        }
        Partition& zones = partitions_[key];
        if (change > 0) {
            put(zones, step_.offset > 0 ? skipped : given, slot, change);
            spill(zones);
        } else {
            remove(zones, slot, -change);
            refill(zones);
        }
        if (std::ranges::all_of(zones, [](const Zone& zone) { return zone.size == 0; })) {
            keys_.erase(key);
        }
    }

    [[nodiscard]] Zone emptyZone() const {
        return {decltype(Zone::rows)(before_, partitions_.get_allocator())};
    }

    void spill(Partition& zones) {
        for (const std::size_t zone : {skipped, given}) {
            while (zones[zone].size > capacity_[zone]) {
                const auto [slot, copies] = take(zones, zone, std::prev(zones[zone].rows.end()),
                                                 zones[zone].size - capacity_[zone]);
                if (zone == given && step_.constant) {
                    states_[slot].copies -= copies;
                    forgetIfUnused(slot);
                } else {
                    put(zones, zone + 1, slot, copies);
                }
            }
        }
    }

    void remove(Partition& zones, Slot slot, std::int64_t copies) {
        for (const std::size_t zone : {waiting, given, skipped}) {
            auto& rows = zones[zone].rows;
            if (const auto place = copies > 0 ? rows.find(slot) : rows.end(); place != rows.end()) {
                copies -= take(zones, zone, place, copies).second;
            }
        }
        forgetIfUnused(slot);
    }

    void refill(Partition& zones) {
        for (const std::size_t zone : {skipped, given}) {
            for (std::size_t later = zone + 1; later <= waiting; ++later) {
                while (zones[zone].size < capacity_[zone] && zones[later].size > 0) {
                    const auto [slot, copies] = take(zones, later, zones[later].rows.begin(),
                                                     capacity_[zone] - zones[zone].size);
                    put(zones, zone, slot, copies);
                }
            }
        }
    }

    void put(Partition& zones, std::size_t zone, Slot slot, std::int64_t copies) {
        // What spills comes first in its new zone, and so does the latest row of a tuple window.
        auto& rows = zones[zone].rows;
        rows.try_emplace(rows.begin(), slot)->second += copies;
        resize(zones, zone, slot, copies);
    }

    /// Gives the row, and how many of its copies were taken.
    std::pair<Slot, std::int64_t> take(Partition& zones, std::size_t zone, Place place,
                                       std::int64_t most) {
        checkInterrupt();
        const Slot slot = place->first;
        const std::int64_t copies = std::min(place->second, most);
        place->second -= copies;
        if (place->second == 0) {
            zones[zone].rows.erase(place);
        }
        resize(zones, zone, slot, -copies);
        return {slot, copies};
    }

    void resize(Partition& zones, std::size_t zone, Slot slot, std::int64_t change) {
        zones[zone].size += change;
        if (zone == given) {
            states_[slot].change += change;
            if (!std::exchange(states_[slot].touched, true)) {
                touched_.push_back(slot);
            }
        }
    }

    void forgetIfUnused(Slot slot) {
        if (states_[slot].copies == 0 && states_[slot].change == 0) {
            rows_.erase(slot);
        }
    }

    const algebra::SliceStep& step_;
    const Rows& input_;
    std::array<std::int64_t, 2> capacity_;  ///< Of the first two zones.
    RowSet rows_;
    Before before_;
    std::pmr::vector<State> states_;
    RowSet keys_;
    std::pmr::deque<Partition> partitions_;  ///< By the slot of their key.
    std::pmr::vector<Slot> touched_;
    std::int64_t received_ = 0;
};

}  // namespace

OperatorPtr makeOperator(const algebra::SliceStep& step, const Wiring& wiring) {
    return std::make_unique<Slice>(step, wiring);
}

}  // namespace starql::engine
