#pragma once

#include "algebra/plan.hpp"
#include "engine/comparison.hpp"
#include "engine/row_queue.hpp"

namespace starql::engine {

/// Those facts of one key that no newer one dominates. From the oldest to the newest they grow
/// weaker, so the ones that meet a condition are a prefix, whose end bisection finds.
///
/// Only values of one kind that follow trends are ordered like that. Any other value starts the
/// stack afresh, and it covers only the facts after it. Where only the same term dominates, the
/// stack has the last fact of each run of that term, and is searched from its top.
class DominanceStack {
public:
    using Position = RowQueue::Position;

    DominanceStack(std::size_t width, std::pmr::memory_resource* memory) : facts_(width, memory) {}

    /// Comes to stand for the facts of `track` before `end` that are newer than `useless`. Neither
    /// of the two ever moves back.
    void absorb(const RowQueue& track, Position end, Instant useless,
                const algebra::Dominance& dominance) {
        facts_.dropBefore(useless + 1);
        for (Position at = std::max(absorbed_, track.begin()); at < end; ++at) {
            if (track.time(at) > useless) {
                push(track[at], track.time(at), dominance);
            }
        }
        absorbed_ = end;
    }

    /// Whether it stands for all absorbed facts that are newer than `time`.
    [[nodiscard]] bool covers(Instant time) const { return coversAfter_ <= time; }

    void clear() {
        facts_.clear();
        absorbed_ = 0;
        coversAfter_ = never;
    }

    /// The position of the newest fact that `meets` the condition.
    template <typename Predicate>
    [[nodiscard]] std::optional<Position> newest(const algebra::Dominance& dominance,
                                                 Predicate meets) const {
        if (dominance.kind == Kind::Same) {
            for (Position at = facts_.end(); at-- > facts_.begin();) {
                if (meets(facts_[at])) {
                    return at;
                }
            }
            return std::nullopt;
        }
        if (facts_.empty()) {
            return std::nullopt;
        }
        Position low = facts_.begin();
        Position high = facts_.end() - 1;
        if (meets(facts_[high])) {
            return high;
        }
        if (high == low || !meets(facts_[low])) {
            return std::nullopt;
        }
        while (high - low > 1) {
            const Position middle = (low + high) / 2;
            (meets(facts_[middle]) ? low : high) = middle;
        }
        return low;
    }

    [[nodiscard]] const RowQueue& facts() const { return facts_; }

private:
    using Kind = algebra::Dominance::Kind;

    static constexpr Instant never = std::numeric_limits<Instant>::min();

    void push(Row fact, Instant time, const algebra::Dominance& dominance) {
        const Value& value = fact[dominance.column];
        const auto top = [&]() -> const Value& {
            return facts_[facts_.end() - 1][dominance.column];
        };
        if (dominance.kind == Kind::Same) {
            if (!facts_.empty() && top() == value) {
                facts_.dropLast();
            }
        } else if (followsTrends(value) && (facts_.empty() || top().kind() == value.kind())) {
            const Comparison survives =
                dominance.kind == Kind::Greater ? Comparison::Greater : Comparison::Less;
            while (!facts_.empty() && compare(top(), value) != survives) {
                facts_.dropLast();
            }
        } else {
            facts_.clear();
            coversAfter_ = time;
            return;
        }
        copy(fact, facts_.append(time));
    }

    RowQueue facts_;
    Position absorbed_ = 0;  ///< In the track.
    Instant coversAfter_ = never;
};

}  // namespace starql::engine
