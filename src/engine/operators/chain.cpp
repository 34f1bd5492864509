// Finds sequences of facts without ever holding their combinations.
//
// Each key keeps its facts of the window, one queue per track. A new fact for the last link starts
// a search backwards through the earlier links. When only the best match counts, the one that stays
// valid longest, the search stops at the key's best so far and older facts are dropped.
#include "engine/evaluator.hpp"
#include "engine/operators/dominance_stack.hpp"
#include "engine/operators/operator.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {
namespace {

using Conditions = std::vector<Evaluator>;

Conditions compiled(const std::vector<algebra::Expression>& conditions, ColumnList widths,
                    TermPool& terms) {
    Conditions result;
    result.reserve(conditions.size());
    for (const algebra::Expression& condition : conditions) {
        result.emplace_back(condition, widths, terms);
    }
    return result;
}

class Chain final : public Operator {
public:
    Chain(const algebra::ChainStep& step, const Wiring& wiring)
        : Operator(wiring),
          step_(step),
          inputs_(wiring.inputs),
          keys_(step.tracks.front().key.size(), &wiring.memory),
          queues_(&wiring.memory),
          stacks_(&wiring.memory),
          triggers_(&wiring.memory),
          rows_(step.links.size() + 1),
          times_(step.links.size()) {
        std::vector<std::size_t> widths;
        widths.reserve(rows_.size());
        for (const algebra::ChainLink& link : step.links) {
            widths.push_back(step.tracks[link.track].kept.size());
        }
        widths.push_back(step.tracks.front().key.size());
        for (const algebra::ChainLink& link : step.links) {
            conditions_.push_back(compiled(link.conditions, widths, wiring.terms));
            reach_.push_back(compiled(link.reach, widths, wiring.terms));
        }
        for (std::size_t column : step.outputs) {
            std::size_t link = 0;
            for (; column >= widths[link]; ++link) {
                column -= widths[link];
            }
            outputs_.push_back({link, column});
        }
    }

    void advance(Windows windows) override {
        oldest_ = windows[step_.source].first;
        triggers_.clear();
        for (std::size_t track = 0; track < inputs_.size(); ++track) {
            forEach(*inputs_[track], [&](Row row, Instant time) { store(track, row, time); });
        }
        const std::size_t last = step_.links.size() - 1;
        for (const Trigger& trigger : triggers_) {
            key_ = trigger.key;
            rows_.back() = keys_[key_].data();
            tryFact(last, queue(key_, step_.links[last].track), trigger.index);
        }
        previousNewest_ = windows[step_.source].last;
        if (keys_.size() >= sweepAt_) {
            sweep();
        }
    }

private:
    static constexpr std::size_t firstSweep = 32;
    static constexpr std::size_t shortSearch = 3;
    static constexpr std::size_t trimAt = 7;  ///< Useless facts go in bulk, which is cheaper.

    struct Key {
        /// No fact this old can be part of a match that matters.
        Instant useless = std::numeric_limits<Instant>::min();
        Instant newest = std::numeric_limits<Instant>::min();
    };

    struct Trigger {
        Slot key;
        std::size_t index;
    };

    struct Place {
        std::size_t link;
        std::size_t column;
    };

    RowQueue& queue(Slot key, std::size_t track) { return queues_[key * inputs_.size() + track]; }

    void store(std::size_t track, Row row, Instant time) {
        const auto [slot, fresh] = keys_.insert(row, step_.tracks[track].key);
        Key& key = keys_.at(slot);
        if (fresh) {
            reset(slot);
        }
        key.useless = std::max(key.useless, oldest_ - 1);
        key.newest = std::max(key.newest, time);
        RowQueue& facts = queue(slot, track);
        // Only before a round's first fact, because triggers hold indexes into the queue.
        if (facts.size() >= trimAt && facts.time(facts.size() - 1) <= previousNewest_ &&
            facts.time(trimAt - 1) <= key.useless) {
            facts.dropBefore(key.useless + 1);
        }
        if (track == step_.links.back().track) {
            triggers_.push_back({slot, facts.size()});
        }
        gather(row, step_.tracks[track].kept, facts.append(time));
    }

    /// A reused slot keeps its storage, so keys that come and go cost no allocation.
    void reset(Slot slot) {
        if (slot * inputs_.size() == queues_.size()) {
            std::pmr::memory_resource* memory = queues_.get_allocator().resource();
            for (const algebra::KeyedColumns& track : step_.tracks) {
                queues_.emplace_back(track.kept.size(), memory);
            }
            if (step_.dominance) {
                stacks_.emplace_back(step_.tracks[step_.links.front().track].kept.size(), memory);
            }
        }
        for (std::size_t track = 0; track < inputs_.size(); ++track) {
            queue(slot, track).clear();
        }
        if (step_.dominance) {
            stacks_[slot].clear();
        }
    }

    bool meets(const std::vector<Conditions>& byLink, std::size_t link, Row fact) {
        rows_[link] = fact.data();
        return std::ranges::all_of(byLink[link], [&](const Evaluator& condition) {
            return condition.holds(rows_.data());
        });
    }

    /// Puts a fact in a link whose later ones are filled, and goes on from there if it fits.
    void tryFact(std::size_t link, const RowQueue& facts, std::size_t index) {
        checkInterrupt();
        if (!meets(conditions_, link, facts[index])) {
            return;
        }
        times_[link] = facts.time(index);
        if (link == 0) {
            emit();
        } else {
            search(link - 1);
        }
    }

    void search(std::size_t link) {
        const algebra::ChainLink& rule = step_.links[link];
        const RowQueue& facts = queue(key_, rule.track);
        const Instant newest = times_[link + 1] - (rule.strict ? 1 : 0);
        const std::size_t candidates = facts.countThrough(newest);
        const Key& key = keys_.at(key_);
        // Where matches are frequent, few facts are newer than the best, and a stack cannot pay.
        if (step_.dominance && candidates > shortSearch &&
            facts.time(candidates - shortSearch - 1) > key.useless &&
            searchStack(facts, newest, *step_.dominance)) {
            return;
        }
        const Instant oldest = oldestAllowed(rule);
        for (std::size_t i = candidates; i-- > 0 && facts.time(i) >= oldest &&
                                         facts.time(i) > key.useless &&
                                         meets(reach_, link, facts[i]);) {
            tryFact(link, facts, i);
        }
    }

    /// False if the stack does not cover all facts that matter.
    bool searchStack(const RowQueue& facts, Instant newest, const algebra::Dominance& dominance) {
        DominanceStack& stack = stacks_[key_];
        const Instant useless = keys_.at(key_).useless;
        stack.absorb(facts, {useless + 1, newest}, dominance);
        if (!stack.covers(useless)) {
            return false;
        }
        const auto index =
            stack.newest(dominance, [&](Row fact) { return meets(conditions_, 0, fact); });
        if (index && meets(reach_, 0, stack.facts()[*index])) {
            rows_[0] = stack.facts()[*index].data();
            times_[0] = stack.facts().time(*index);
            emit();
        }
        return true;
    }

    /// A gap lets the link reach back only as far as the fact before the gap's far end.
    Instant oldestAllowed(const algebra::ChainLink& link) {
        Instant oldest = oldest_;
        for (const algebra::ChainGap& gap : link.gaps) {
            const RowQueue& facts = queue(key_, gap.track);
            if (const std::size_t before = facts.countThrough(times_[gap.until] - 1); before > 0) {
                oldest = std::max(oldest, facts.time(before - 1));
            }
        }
        return oldest;
    }

    void emit() {
        Value* match = output().append(times_.front());
        for (const Place& place : outputs_) {
            *match++ = rows_[place.link][place.column];
        }
        if (step_.bestOnly) {
            keys_.at(key_).useless = times_.front();
        }
    }

    /// Forgets the keys whose facts have all expired. Doubling makes that constant work per key.
    void sweep() {
        std::pmr::vector<Slot> expired(queues_.get_allocator());
        std::copy_if(keys_.begin(), keys_.end(), std::back_inserter(expired),
                     [&](Slot slot) { return keys_.at(slot).newest < oldest_; });
        for (const Slot slot : expired) {
            keys_.erase(slot);
        }
        sweepAt_ = std::max(firstSweep, 2 * keys_.size());
    }

    const algebra::ChainStep& step_;
    std::vector<const Rows*> inputs_;
    std::vector<Conditions> conditions_;  ///< By link.
    std::vector<Conditions> reach_;       ///< By link.
    std::vector<Place> outputs_;

    RowMap<Key> keys_;
    std::pmr::vector<RowQueue> queues_;        ///< By key, then by track.
    std::pmr::vector<DominanceStack> stacks_;  ///< By key.
    std::size_t sweepAt_ = firstSweep;

    // The current round and search.
    Instant oldest_ = 0;
    Instant previousNewest_ = std::numeric_limits<Instant>::min();  ///< The last round's end.
    std::pmr::vector<Trigger> triggers_;
    Slot key_ = noSlot;
    std::vector<const Value*> rows_;  ///< By link, and then the key.
    std::vector<Instant> times_;      ///< By link.
};

}  // namespace

OperatorPtr makeOperator(const algebra::ChainStep& step, const Wiring& wiring) {
    return std::make_unique<Chain>(step, wiring);
}

}  // namespace starql::engine
