// Finds sequences of facts without ever holding their combinations.
//
// Each key keeps its facts of the window, one queue per track. A new fact for the last link starts
// a search backwards through the earlier links. When only the best match counts, the one that stays
// valid longest, the search stops at the key's best so far and older facts are dropped.
#include <optional>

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

[[gnu::always_inline]] inline bool allHold(const Conditions& conditions, const Value* const* rows) {
    for (const Evaluator& condition : conditions) {
        if (!condition.holds(rows)) {
            return false;
        }
    }
    return true;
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
          rows_(step.links.size() + 1) {
        std::vector<std::size_t> widths;
        widths.reserve(rows_.size());
        for (const algebra::ChainLink& link : step.links) {
            widths.push_back(step.tracks[link.track].kept.size());
        }
        widths.push_back(step.tracks.front().key.size());
        for (const algebra::ChainLink& link : step.links) {
            links_.push_back({.track = link.track,
                              .lead = link.strict ? 1 : 0,
                              .row = &rows_[links_.size()],
                              .conditions = compiled(link.conditions, widths, wiring.terms),
                              .reach = compiled(link.reach, widths, wiring.terms)});
            addGaps(link);
        }
        consecutive_ = comparisonsIfConsecutive();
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
        if (inputs_.size() == 1 && links_[links_.size() - 2].precedes) {
            matchAtOnce();
        } else {
            matchAfterStoring();
        }
        if (keys_.size() >= sweepAt_) {
            sweep();
        }
    }

private:
    using Position = RowQueue::Position;

    static constexpr std::size_t firstSweep = 32;
    static constexpr std::size_t shortSearch = 3;
    static constexpr std::size_t cachedKeys = 512;  ///< The processor's caches hold their facts.
    static constexpr Slot prefetchedKeys = 6;

    struct Link {
        std::size_t track = 0;
        Duration lead = 0;            ///< Its fact is at least so much older than the next link's.
        bool precedes = false;        ///< It lies before that fact, in the same track,
        bool adjoins = false;         ///< and no fact of the track has a time in between.
        const Value** row = nullptr;  ///< Its place in `rows_`.
        std::vector<algebra::ChainGap> gaps;  ///< The others.
        Conditions conditions;
        Conditions reach;

        // Its fact in the current search.
        Instant time = 0;
        Position position = 0;
    };

    struct Key {
        /// No fact this old can be part of a match that matters.
        Instant useless = std::numeric_limits<Instant>::min();
        Instant newest = std::numeric_limits<Instant>::min();
    };

    struct Trigger {
        Slot key;
        Position position;
    };

    struct Place {
        std::size_t link;
        std::size_t column;
    };

    /// To the link that was added last.
    void addGaps(const algebra::ChainLink& rule) {
        Link& link = links_.back();
        const std::size_t next = links_.size();
        link.precedes =
            rule.strict && next < step_.links.size() && step_.links[next].track == rule.track;
        link.gaps = rule.gaps;
        link.adjoins =
            link.precedes && std::erase(link.gaps, algebra::ChainGap{rule.track, next}) > 0;
    }

    /// All conditions, if each is a plain comparison and each link has no gap but that it adjoins
    /// the next.
    [[nodiscard]] std::optional<Conditions> comparisonsIfConsecutive() const {
        Conditions all;
        for (const Link& link : links_) {
            if (&link != &links_.back() && (!link.adjoins || !link.gaps.empty())) {
                return std::nullopt;
            }
            all.insert(all.end(), link.conditions.begin(), link.conditions.end());
            all.insert(all.end(), link.reach.begin(), link.reach.end());
        }
        return std::ranges::all_of(all, &Evaluator::comparesLeaves) ? std::optional(all)
                                                                    : std::nullopt;
    }

    RowQueue& queue(Slot key, std::size_t track) { return queues_[key * inputs_.size() + track]; }

    /// No fact that is still to come can be part of a new fact's matches.
    void matchAtOnce() {
        const algebra::KeyedColumns& columns = step_.tracks.front();
        const ColumnList key = columns.key;
        const ColumnList kept = columns.kept;
        forEach(*inputs_.front(), [&](Row row, Instant time) {
            select(slotOf(row, key));
            const Position at = store(*tracks_, row, kept, time);
            const bool done = consecutive_      ? matchConsecutive(*tracks_, at, *consecutive_)
                              : step_.dominance ? matchBest(*tracks_, at, *step_.dominance)
                                                : false;
            if (!done) {
                tryFact(links_.back(), *tracks_, at);
            }
        });
    }

    void matchAfterStoring() {
        Link& last = links_.back();
        triggers_.clear();
        for (std::size_t track = 0; track < inputs_.size(); ++track) {
            const algebra::KeyedColumns& columns = step_.tracks[track];
            forEach(*inputs_[track], [&](Row row, Instant time) {
                select(slotOf(row, columns.key));
                const Position at = store(tracks_[track], row, columns.kept, time);
                if (track == last.track) {
                    triggers_.push_back({slot_, at});
                }
            });
        }
        for (const Trigger& trigger : triggers_) {
            select(trigger.key);
            tryFact(last, tracks_[last.track], trigger.position);
        }
    }

    [[gnu::always_inline]] Slot slotOf(Row row, ColumnList key) {
        const auto [slot, fresh] = keys_.insert(row, key);
        if (fresh) [[unlikely]] {
            reset(slot);
        }
        return slot;
    }

    /// Makes a key the current one.
    [[gnu::always_inline]] void select(Slot slot) {
        slot_ = slot;
        key_ = &keys_.at(slot);
        tracks_ = &queue(slot, 0);
        rows_.back() = keys_[slot].data();
        if (keys_.slots() > std::max<std::size_t>(cachedKeys, slot + prefetchedKeys)) [[unlikely]] {
            prefetch(slot + prefetchedKeys);
        }
    }

    /// Keys tend to recur in the order of their slots, but their facts lie all over the memory.
    [[gnu::always_inline]] void prefetch(Slot slot) {
        queue(slot, 0).prefetch();
        if (step_.dominance) {
            stacks_[slot].facts().prefetch();
        }
    }

    [[gnu::always_inline]] Position store(RowQueue& facts, Row row, ColumnList kept, Instant time) {
        key_->useless = std::max(key_->useless, oldest_ - 1);
        key_->newest = std::max(key_->newest, time);
        // One at a time, so that a queue stays full and the processor can foresee these branches.
        if (facts.full() && !facts.empty() && facts.time(facts.begin()) <= key_->useless) {
            facts.dropFirst();
        }
        const Position at = facts.end();
        gather(row, kept, facts.append(time));
        return at;
    }

    /// Only the facts that end at `last` can match, unless one of them shares its time with the
    /// fact before. Then it returns false, and they need a search.
    [[gnu::always_inline]] bool matchConsecutive(const RowQueue& facts, Position last,
                                                 const Conditions& comparisons) {
        const std::size_t count = links_.size();
        if (last + 1 < facts.begin() + count) {
            return true;
        }
        const Position first = last + 1 - count;
        Instant before = first > facts.begin() ? facts.time(first - 1) : Key().useless;
        const Value** const rows = rows_.data();
        for (std::size_t link = 0; link < count; ++link) {
            const Instant time = facts.time(first + link);
            if (std::exchange(before, time) == time) [[unlikely]] {
                return false;
            }
            rows[link] = facts[first + link].data();
        }
        // All are made, as a branch on each outcome would cost more than a comparison.
        bool matches = facts.time(first) > key_->useless;
        for (const Evaluator& comparison : comparisons) {
            matches &= comparison.holds(rows);
        }
        if (matches) {
            links_.front().time = facts.time(first);
            emit();
        }
        return true;
    }

    /// Of two links. The fact before `last` is the best witness if it is one, and the stack knows
    /// all others. Returns false if they need a search.
    [[gnu::always_inline]] bool matchBest(const RowQueue& facts, Position last,
                                          const algebra::Dominance& dominance) {
        if (last == facts.begin() || !meets(links_.back().conditions, links_.back(), facts[last])) {
            return true;
        }
        const Instant time = facts.time(last - 1);
        if (time == facts.time(last) || time <= key_->useless) [[unlikely]] {
            return time <= key_->useless;
        }
        Link& first = links_.front();
        if (!meets(first.conditions, first, facts[last - 1])) {
            return searchStack(facts, last, dominance);
        }
        if (allHold(first.reach, rows_.data())) {
            first.time = time;
            emit();
        }
        return true;
    }

    /// A reused slot keeps its storage, so keys that come and go cost no allocation.
    [[gnu::cold]] void reset(Slot slot) {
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

    [[gnu::always_inline]] bool meets(const Conditions& conditions, Link& link, Row fact) {
        *link.row = fact.data();
        return allHold(conditions, rows_.data());
    }

    /// Puts a fact in a link whose later ones are filled, and goes on from there if it fits.
    [[gnu::always_inline]] void tryFact(Link& link, const RowQueue& facts, Position at) {
        checkInterrupt();
        if (!meets(link.conditions, link, facts[at])) {
            return;
        }
        link.time = facts.time(at);
        link.position = at;
        if (&link == links_.data()) {
            emit();
        } else {
            search((&link)[-1], link);
        }
    }

    void search(Link& link, const Link& next) {
        const RowQueue& facts = tracks_[link.track];
        const Position begin = facts.begin();
        const Position end =
            facts.endThrough(next.time - link.lead, link.precedes ? next.position : facts.end());
        if (end <= begin) {
            return;
        }
        // Where matches are frequent, few facts are newer than the best, and a stack cannot pay.
        if (step_.dominance && end - begin > shortSearch &&
            facts.time(end - shortSearch - 1) > key_->useless &&
            searchStack(facts, end, *step_.dominance)) {
            return;
        }
        const Instant oldest =
            std::max(oldestAllowed(link), link.adjoins ? facts.time(end - 1) : oldest_);
        for (Position at = end; at-- > begin && facts.time(at) >= oldest &&
                                facts.time(at) > key_->useless &&
                                meets(link.reach, link, facts[at]);) {
            tryFact(link, facts, at);
        }
    }

    /// False if the stack does not cover all facts that matter.
    [[gnu::noinline, gnu::flatten]] bool searchStack(const RowQueue& facts, Position end,
                                                     const algebra::Dominance& dominance) {
        DominanceStack& stack = stacks_[slot_];
        stack.absorb(facts, end, key_->useless, dominance);
        if (!stack.covers(key_->useless)) {
            return false;
        }
        Link& first = links_.front();
        const auto at =
            stack.newest(dominance, [&](Row fact) { return meets(first.conditions, first, fact); });
        if (at && meets(first.reach, first, stack.facts()[*at])) {
            first.time = stack.facts().time(*at);
            emit();
        }
        return true;
    }

    /// A gap lets the link reach back only as far as the fact before the gap's far end.
    Instant oldestAllowed(const Link& link) {
        Instant oldest = oldest_;
        for (const algebra::ChainGap& gap : link.gaps) {
            const RowQueue& facts = tracks_[gap.track];
            const Position end = facts.endThrough(links_[gap.until].time - 1, facts.end());
            oldest = end > facts.begin() ? std::max(oldest, facts.time(end - 1)) : oldest;
        }
        return oldest;
    }

    void emit() {
        const Instant time = links_.front().time;
        Value* match = output().append(time);
        for (const Place& place : outputs_) {
            *match++ = rows_[place.link][place.column];
        }
        if (step_.bestOnly) {
            key_->useless = time;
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
    std::vector<Link> links_;  ///< Two or more.
    std::optional<Conditions> consecutive_;
    std::vector<Place> outputs_;

    RowMap<Key> keys_;
    std::pmr::vector<RowQueue> queues_;        ///< By key, then by track.
    std::pmr::vector<DominanceStack> stacks_;  ///< By key.
    std::size_t sweepAt_ = firstSweep;

    // The current round and search.
    Instant oldest_ = 0;
    std::pmr::vector<Trigger> triggers_;
    Slot slot_ = noSlot;
    Key* key_ = nullptr;
    RowQueue* tracks_ = nullptr;      ///< The key's.
    std::vector<const Value*> rows_;  ///< By link, and then the key.
};

}  // namespace

OperatorPtr makeOperator(const algebra::ChainStep& step, const Wiring& wiring) {
    return std::make_unique<Chain>(step, wiring);
}

}  // namespace starql::engine
